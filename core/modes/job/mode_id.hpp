#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace ringside::core {

enum class ModeId : std::uint8_t { live, step, explore, measure, lessons, file };

[[nodiscard]] constexpr std::string_view name_of(ModeId mode) {
  constexpr std::array names{"Live", "Step", "Explore", "Measure", "Lessons", "File"};
  return names.at(std::to_underlying(mode));
}

/// What a search or a sweep has come to.
enum class ModeOutcome : std::uint8_t { holds, violated, measured, none };

}  // namespace ringside::core
