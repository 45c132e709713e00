#include "scenario/lessons/watcher.hpp"

#include <algorithm>

#include "scenario/bad_input.hpp"

namespace ringside::scenario {

bool Watcher::sees_it_done(const Scenario& scenario, const Frame* frame, std::string_view outcome) {
  using Kind = Condition::Kind;
  const auto holds = [&](const Condition& condition) {
    if (condition.kind == Kind::outcome) return outcome == condition.text;
    if (condition.kind == Kind::setting) {
      const bool applies =
          condition.text == "flaw" || scenario.structure->parameter(condition.text) != nullptr;
      return applies && scenario.text(condition.text) == condition.value;
    }
    return frame != nullptr && holds_in(condition, *frame);
  };
  // Counters grow from when the student did their part, and not from when the page began.
  if (!std::ranges::all_of(conditions_, [&](const Condition& each) {
        return each.kind == Kind::growth || holds(each);
      })) {
    first_.reset();
    return false;
  }
  if (frame != nullptr && (!first_ || first_->run != frame->run)) first_ = *frame;
  return std::ranges::all_of(conditions_, holds);
}

bool Watcher::holds_in(const Condition& condition, const Frame& frame) const {
  using Kind = Condition::Kind;
  const auto mentions = [&](const std::string& text) {
    return normalised(text).contains(condition.text);
  };
  const bool any_frozen = std::ranges::any_of(frame.threads, &ThreadView::frozen);
  switch (condition.kind) {
    case Kind::violation: return frame.violation && mentions(frame.violation->kind);
    case Kind::finished: return frame.finished && !frame.violation;
    case Kind::growth:
      return first_ && frame.counter(condition.text) >=
                           first_->counter(condition.text) + std::stoull(condition.value);
    case Kind::said: return frame.last_step && mentions(frame.last_step->sentence);
    case Kind::status:
      return std::ranges::any_of(frame.threads, [&](const ThreadView& each) {
        return mentions(each.name + " " + each.status);
      });
    case Kind::event:
      return std::ranges::any_of(frame.events, [&](const EventView& each) {
        return mentions(each.thread.name + " " + each.text);
      });
    case Kind::frozen: return any_frozen;
    default: return !any_frozen;
  }
}

}  // namespace ringside::scenario
