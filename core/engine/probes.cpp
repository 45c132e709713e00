#include "engine/probes.hpp"

namespace ringside::engine {

void step(const Access& access) {
  observer().before(access);
  observer().after(access);
}

}  // namespace ringside::engine
