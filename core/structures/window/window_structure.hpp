#pragma once

#include "model/structure.hpp"

namespace ringside::core {

[[nodiscard]] Structure window_structure();

/// See Measuring::workload.
[[nodiscard]] Workload window_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_window_step(const engine::Access& access);

}  // namespace ringside::core
