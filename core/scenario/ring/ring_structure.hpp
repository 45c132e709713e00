#pragma once

#include <string>

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure ring_structure();

/// See Measuring::workload.
[[nodiscard]] Workload ring_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::string describe_ring_step(const engine::Access& access);

}  // namespace ringside::scenario
