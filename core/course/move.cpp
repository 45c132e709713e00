#include "course/lesson.hpp"
#include "modes/step/step_run.hpp"

namespace ringside::core {

void Move::make_in(StepRun& run) const {
  const auto& cast = run.play().cast.members();
  const auto who =
      static_cast<Choice>(std::ranges::find(cast, thread, &Identity::name) - cast.begin());
  if (kind == Kind::finish) run.finish_operation(who);
  while (kind == Kind::run && !run.is_over()) run.step_on();
  while (kind == Kind::step && run.can_step(who)) {
    run.step(who);
    if (!until || until->matches(thread, run.describe(run.steps()[run.position() - 1]).fact))
      return;
  }
}

}  // namespace ringside::core
