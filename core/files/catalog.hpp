#pragma once

#include <string>
#include <vector>

#include "model/scenario.hpp"

namespace ringside::core {

/// Each structure's live scenario, and then one for each flaw.
[[nodiscard]] std::vector<std::string> built_in_names();

struct BuiltInLesson {
  std::string name;
  std::string_view toml;
};
/// In the order in which they build on each other.
[[nodiscard]] std::vector<BuiltInLesson> built_in_lessons();
[[nodiscard]] std::vector<std::string> built_in_lesson_names();

/// Each is `KEY=VALUE`. The scenario is then checked. Throws BadInput.
void apply_overrides(Scenario& scenario, const std::vector<std::string>& overrides);

/// A built-in scenario or a file, with `KEY=VALUE` overrides, checked. Throws BadInput.
[[nodiscard]] Scenario load_scenario(const std::string& name_or_path,
                                     const std::vector<std::string>& overrides = {});

}  // namespace ringside::core
