#pragma once

#include "model/structure.hpp"

namespace ringside::core {

[[nodiscard]] Structure counter_structure();

/// See Measuring::workload.
[[nodiscard]] Workload counter_workload(const Scenario& scenario, Contender contender);

}  // namespace ringside::core
