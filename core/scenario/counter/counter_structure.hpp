#pragma once

#include "scenario/structure.hpp"

namespace ringside::scenario {

[[nodiscard]] Structure counter_structure();

/// See Measuring::workload.
[[nodiscard]] Workload counter_workload(const Scenario& scenario, Contender contender);

}  // namespace ringside::scenario
