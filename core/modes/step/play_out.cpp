#include "modes/step/play_out.hpp"

#include <ringside/sync/parking.hpp>

#include "model/bad_input.hpp"
#include "modes/measure/sweep.hpp"

namespace ringside::core {

engine::Schedule find_failure(const Play& play, const std::stop_token& stop) {
  return explore(play, {.deadline = deadline_after(std::chrono::seconds(2)), .stop = stop})
      .schedule;
}

bool is_stepped(const Scenario& scenario) {
  return !scenario.schedule.empty() || !scenario.has_roles();
}

void play_out(StepRun& run, std::optional<std::size_t> step) {
  const Scenario& played = run.play().scenario;
  if (played.schedule.empty()) {
    run.follow(find_failure(run.play()));
    while (!run.is_over() && !run.verdict()) run.step_on();
  }
  if (const auto& misfit = run.misfit(); misfit && step.value_or(SIZE_MAX) > run.position())
    throw BadInput(played.name, misfit->sentence());
  const std::size_t wanted = step.value_or(run.position());
  if (wanted > run.position()) {
    throw BadInput("--step", "must be from 0 to {}, the length of this run, not {}", run.position(),
                   wanted);
  }
  run.go_to(wanted);
}

Findings::Findings(Scenario scenario, const Viewport& viewport, const std::stop_token& stop,
                   engine::SearchProgress& progress) {
  scenario.schedule.clear();
  StepRun run(scenario);
  try {
    Exploration::operator=(
        explore(run.play(), {.stop = stop, .jobs = cores(), .progress = &progress}));
  } catch (const std::bad_alloc&) {
    executions = progress.executions;  // and it is incomplete
  }
  run.follow(schedule);
  if (violation) failing_run = run.saved();
  frame = run.frame(viewport);
  for (const auto& record : std::span(run.steps()).last(std::min(run.position(), most_steps)))
    last_steps.push_back(run.describe(record));
}

}  // namespace ringside::core
