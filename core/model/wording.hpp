#pragma once

#include <cstdint>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace ringside::core {

template <std::ranges::input_range Texts>
[[nodiscard]] std::string joined(const Texts& texts, std::string_view separator) {
  return texts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// "1 record", "2 records".
[[nodiscard]] inline std::string counted(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ringside::core
