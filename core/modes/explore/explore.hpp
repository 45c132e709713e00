#pragma once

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
  bool holds_under_sc = false;  ///< If violated.

  [[nodiscard]] std::size_t stale_steps() const;
};

[[nodiscard]] const char* name_of(Exploration::Result result);

/// Searches the play's executions for a violation. One that needs no stale load is preferred.
[[nodiscard]] Exploration explore(const Play& play, const engine::SearchOptions& options);
/// Only the verdict, under other rules than the scenario's.
[[nodiscard]] Exploration::Result verdict_under(const engine::Rules& rules, const Play& play,
                                                const engine::SearchOptions& options);

/// That a run was cut short by the limit on its steps, with the figure.
[[nodiscard]] std::string step_limit_sentence();
/// How far a search has come, and a guess at how long it has to go.
[[nodiscard]] std::string progress_sentence(const engine::SearchProgress& progress,
                                            std::chrono::duration<double> so_far);
/// That a failure needs stale loads, if it does.
[[nodiscard]] std::string staleness_sentence(const Exploration& found);

/// Why a scenario with a flaw holds. Empty if it has none, or its orders have been changed.
[[nodiscard]] std::string_view why_the_flaw_hides(const Scenario& scenario);

/// What a verdict of "holds" covers, in a sentence or two.
[[nodiscard]] std::string bounds_of(const Play& play);

}  // namespace ringside::core
