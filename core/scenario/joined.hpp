#pragma once

#include <ranges>
#include <string>
#include <string_view>

namespace ringside::scenario {

template <std::ranges::input_range Texts>
[[nodiscard]] std::string joined(const Texts& texts, std::string_view separator) {
  return texts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

}  // namespace ringside::scenario
