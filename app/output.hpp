/// What several subcommands print alike.
#pragma once

#include <nlohmann/json.hpp>
#include <source_location>
#include <string>

#include "modes/step/step_run.hpp"

namespace ringside::app {

using Json = nlohmann::ordered_json;

void print_json(const Json& json);

/// "core/ringside/ring/ring.hpp:142", or nothing.
[[nodiscard]] std::string source_of(const std::source_location& where);

[[nodiscard]] Json steps_as_json(const core::StepRun& run);
void print_steps(const core::StepRun& run);

}  // namespace ringside::app
