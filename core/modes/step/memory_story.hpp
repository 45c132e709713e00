/// Puts the memory model's view of a run into words and pictures.
#pragma once

#include <vector>

#include "engine/search/execution.hpp"
#include "model/narrator.hpp"

namespace ringside::core {

/// `steps` is how many the run has taken.
[[nodiscard]] MemoryView memory_view(engine::Execution& run, const Narrator& narrator,
                                     std::size_t steps);

/// For each thread, the ways in which its next step could go, and the nearest in which it cannot.
[[nodiscard]] std::vector<std::vector<Way>> ways_on(engine::Execution& run,
                                                    const Narrator& narrator);

}  // namespace ringside::core
