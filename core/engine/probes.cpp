#include "engine/probes.hpp"

#include <format>

namespace ringside::engine {

void step(const Access& access) {
  observer().before(access);
  observer().after(access);
}

void tell(Tone tone, std::string_view format, std::format_args args) {
  observer().note(tone, std::vformat(format, args));
}

}  // namespace ringside::engine
