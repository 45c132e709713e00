#pragma once

#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace ringside::scenario {

inline constexpr std::int64_t file_format = 1;

/// Reads TOML. The result is not yet checked as a whole, as overrides may follow. Throws BadInput.
[[nodiscard]] Scenario parse_scenario(std::string_view toml, const std::string& name);

/// TOML that reads back as the same scenario.
[[nodiscard]] std::string to_toml(const Scenario& scenario);

}  // namespace ringside::scenario
