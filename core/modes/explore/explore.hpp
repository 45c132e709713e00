#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "engine/search/search.hpp"
#include "modes/explore/stage.hpp"

namespace ringside::core {

struct Exploration {
  enum class Result : std::uint8_t { holds, violated, incomplete };

  Result result = Result::incomplete;
  std::uint64_t executions = 0;
  double seconds = 0;
  bool met_step_limit = false;
  engine::Schedule schedule;  ///< If violated: a short one that fails.
  Verdict violation;
};

[[nodiscard]] const char* name_of(Exploration::Result result);

/// Searches the play's interleavings for a violation. `progress` counts the executions meanwhile.
[[nodiscard]] Exploration explore(const Play& play, engine::SearchOptions options,
                                  std::atomic<std::uint64_t>* progress = nullptr);

/// That a run was cut short by the limit on its steps, with the figure.
[[nodiscard]] std::string step_limit_sentence();

/// What a verdict of "holds" covers, in a sentence or two.
[[nodiscard]] std::string bounds_of(const Play& play);

}  // namespace ringside::core
