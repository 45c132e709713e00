#pragma once

#include <string>

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure notify_structure();

/// See Structure::describe.
[[nodiscard]] std::string describe_notify_step(const engine::Access& access);

}  // namespace ringside::scenario
