#pragma once

#include "model/structure.hpp"

namespace ringside::core {

[[nodiscard]] Structure notify_structure();

/// See Measuring::workload.
[[nodiscard]] Workload notify_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_notify_step(const engine::Access& access);

}  // namespace ringside::core
