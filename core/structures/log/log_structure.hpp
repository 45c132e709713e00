#pragma once

#include "model/structure.hpp"

namespace ringside::core {

[[nodiscard]] Structure log_structure();

/// See Measuring::workload.
[[nodiscard]] Workload log_workload(const Scenario& scenario, Contender contender);

}  // namespace ringside::core
