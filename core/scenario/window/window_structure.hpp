#pragma once

#include <string>

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure window_structure();

/// See Measuring::workload.
[[nodiscard]] Workload window_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::string describe_window_step(const engine::Access& access);

}  // namespace ringside::scenario
