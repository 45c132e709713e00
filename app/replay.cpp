#include <format>
#include <print>

#include "app/commands.hpp"
#include "app/output.hpp"
#include "model/bad_input.hpp"
#include "modes/explore/explore.hpp"

namespace ringside::app {

namespace {

std::string end_of(const core::StepRun& run) {
  if (const engine::Verdict verdict = run.verdict()) {
    return std::format("violated ({}): {}", verdict->kind.name, verdict->message);
  }
  if (run.is_at_limit()) return "incomplete: " + core::step_limit_sentence();
  return run.is_over() ? "Every thread has finished, and all promises were kept."
                       : "The schedule ends here, with no violation so far.";
}

}  // namespace

Exit replay(const Arguments& arguments) {
  const core::Scenario loaded = arguments.load();
  const core::StepRun run(loaded);
  const engine::Verdict verdict = run.verdict();
  if (loaded.schedule.empty() && !run.is_over()) {
    throw core::BadInput(loaded.name,
                         "it has no schedule; save one with 'ringside explore --save'");
  }
  const std::string_view remark = sentence_for(run.refit());
  if (arguments.json) {
    print_json(
        {{"steps", steps_as_json(run)},
         {"finished", run.is_over() && !run.is_at_limit()},
         {"met_step_limit", run.is_at_limit()},
         {"remark", remark.empty() ? Json() : Json(remark)},
         {"violation",
          verdict ? Json{{"kind", verdict->kind.name}, {"message", verdict->message}} : Json()}});
  } else {
    print_steps(run);
    if (!remark.empty()) std::print("{}\n", remark);
    if (!run.misfit() || verdict) std::print("{}\n", end_of(run));
  }
  if (const auto& misfit = run.misfit()) {
    throw core::BadInput(loaded.name, "{}. Search again with 'ringside explore'",
                         misfit->sentence());
  }
  if (verdict) return Exit::violation;
  return run.is_at_limit() ? Exit::incomplete : Exit::fine;
}

}  // namespace ringside::app
