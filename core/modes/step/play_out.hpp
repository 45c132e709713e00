/// Whole runs that nobody steers: for pictures, and for what a search has found.
#pragma once

#include <optional>
#include <vector>

#include "modes/explore/explore.hpp"
#include "modes/step/step_run.hpp"

namespace ringside::core {

/// Whether the scenario's run is a list of steps, as opposed to roles that never end.
[[nodiscard]] bool is_stepped(const Scenario& scenario);

/// A way to a violation, if a brief search finds one. Otherwise empty.
[[nodiscard]] engine::Schedule find_failure(const Play& play, const std::stop_token& stop = {});

/// Takes a run along its schedule. Without one it takes the way to a violation if there is one, and
/// otherwise runs each thread in turn. It then goes to `step`, if given. Throws BadInput.
void play_out(StepRun& run, std::optional<std::size_t> step);

/// A search's verdict, with its failure or else the state that every execution began in.
struct Findings : Exploration {
  static constexpr std::size_t most_steps = 2000;

  Findings(Scenario scenario, const Viewport& viewport, const std::stop_token& stop,
           engine::SearchProgress& progress);

  Frame frame;
  std::vector<StepView> last_steps;
  std::optional<Scenario> failing_run;
};

}  // namespace ringside::core
