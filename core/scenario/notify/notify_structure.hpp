#pragma once

#include <string>

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure notify_structure();

/// See Measuring::workload.
[[nodiscard]] Workload notify_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::string describe_notify_step(const engine::Access& access);

}  // namespace ringside::scenario
