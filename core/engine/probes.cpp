#include "engine/probes.hpp"

namespace ringside::engine {

void step(const Access& access) {
  observer().before(access);
  observer().after(access);
}

void tell(Tone tone, fmt::string_view format, fmt::format_args args) {
  observer().note(tone, fmt::vformat(format, args));
}

}  // namespace ringside::engine
