#pragma once

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure log_structure();

/// See Measuring::workload.
[[nodiscard]] Workload log_workload(const Scenario& scenario, Contender contender);

}  // namespace ringside::scenario
