#pragma once

#include <string>
#include <string_view>

#include "model/scenario.hpp"

namespace ringside::core {

/// Reads TOML. The result is not yet checked as a whole, as overrides may follow. Throws BadInput.
[[nodiscard]] Scenario parse_scenario(std::string_view toml, const std::string& name);

/// TOML that reads back as the same scenario.
[[nodiscard]] std::string to_toml(const Scenario& scenario);

/// Throws BadInput, and saves nothing, unless the file will open again.
void save_scenario(const std::string& path, const Scenario& scenario);

/// Whether the file at `path` has comments or roles that would be gone if `scenario` replaced it.
[[nodiscard]] bool saving_would_lose_words(const std::string& path, const Scenario& scenario);

}  // namespace ringside::core
