#include "structures/notify/notify_structure.hpp"
#include "structures/notify/notify_terms.hpp"

namespace ringside::core {

using engine::Access;
using engine::Action;

namespace {

std::optional<Fact> about_locking(detail::To purpose) {
  using detail::To;
  switch (purpose) {
    case To::announce: return NotifyFacts::of("lock-to-announce");
    case To::push: return NotifyFacts::of("lock-to-push");
    case To::reserve: return NotifyFacts::of("lock-to-reserve");
    case To::dispatch: return NotifyFacts::of("lock-to-dispatch");
    case To::see_progress: return NotifyFacts::of("lock-to-see-progress");
    case To::serve: return NotifyFacts::of("lock-to-serve");
    case To::leave: return NotifyFacts::of("lock-to-leave");
    case To::see_fifo: return NotifyFacts::of("lock-to-see-fifo");
    case To::test_gate: return NotifyFacts::of("lock-to-test-gate");
    case To::see_owner: return NotifyFacts::of("lock-to-see-owner");
    case To::see_news: return NotifyFacts::of("lock-to-see-news");
    case To::hold: return NotifyFacts::of("lock-to-hold");
    case To::release: return NotifyFacts::of("lock-to-release");
    case To::add_listener: return NotifyFacts::of("lock-to-add");
    case To::remove_listener: return NotifyFacts::of("lock-to-remove");
    case To::see_listener: return NotifyFacts::of("lock-to-see-listener");
    case To::tidy: break;
  }
  return {};
}

}  // namespace

std::optional<Fact> describe_notify_step(const Access& step) {
  using Is = NotifyFacts;
  const bool looks = step.action == Action::load;
  if (step.is("queue lock")) return about_locking(detail::To{step.purpose});
  if (step.is("state")) return Is::of("change-state", step.label.index);
  if (step.is("hears")) return Is::of("call-back", step.label.index);
  if (step.is("destroys")) return Is::of("destroy");
  if (step.is("calling") && looks) return Is::of("see-callback", step.before != 0);
  if (step.is("calling")) return Is::of("mark-callback", step.after != 0);
  if (step.is("removals")) return looks ? Is::of("check-removals") : Is::of("announce-removal");
  if (step.is("callbacks")) return looks ? Is::of("note-callback") : Is::of("count-callback");
  if (step.is("home's wake"))
    return step.action == Action::store ? Is::of("wake-home") : Is::of("take-wake", step.before);
  if (step.is("callback")) return Is::of("callback");
  if (step.is("wake")) return step.action == Action::sleep ? Is::of("wake") : Is::of("dispatch");
  return {};
}

}  // namespace ringside::core
