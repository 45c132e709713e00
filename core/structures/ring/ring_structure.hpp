#pragma once

#include "model/structure.hpp"

namespace ringside::core {

[[nodiscard]] Structure ring_structure();

/// See Measuring::workload.
[[nodiscard]] Workload ring_workload(const Scenario& scenario, Contender contender);

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_ring_step(const engine::Access& access);

}  // namespace ringside::core
