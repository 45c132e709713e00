#include "course/watcher.hpp"

#include <algorithm>

#include "course/format_1.hpp"
#include "model/bad_input.hpp"

namespace ringside::core {

namespace {

bool is_seen(const until::Seen& seen, const Frame& frame) {
  using In = until::Seen::In;
  if (seen.where == In::result) {
    return std::ranges::any_of(frame.events, [&](const EventView& event) {
      return seen.matches(event.thread.name, event.result);
    });
  }
  return std::ranges::any_of(frame.threads, [&](const ThreadView& thread) {
    if (seen.where == In::last_step)
      return frame.last_step && frame.last_step->thread == thread.id &&
             seen.matches(thread.name, frame.last_step->fact);
    const bool is_ready = thread.state == engine::ThreadReport::State::ready;
    return (seen.where != In::next_step || is_ready) &&
           (seen.where != In::wait || thread.awaited) && seen.matches(thread.name, thread.standing);
  });
}

struct Judge {
  const Scenario& scenario;
  const Frame* frame;
  ModeOutcome outcome;
  const std::optional<Frame>& first;

  bool operator()(ModeOutcome wanted) const { return outcome == wanted; }
  bool operator()(const until::Setting& setting) const {
    return (setting.key == "flaw" || setting.key == "memory" ||
            scenario.structure->parameter(setting.key) != nullptr) &&
           scenario.text(setting.key) == setting.value;
  }
  bool operator()(const auto& condition) const { return frame != nullptr && sees(condition); }

  bool sees(const until::Violated& violated) const {
    return frame->violation && std::ranges::contains(violated.kinds, frame->violation->kind);
  }
  bool sees(until::Finished /*unused*/) const { return frame->finished && !frame->violation; }
  bool sees(const until::Growth& growth) const {
    return first &&
           frame->counter(growth.counter) >= first->counter(growth.counter) + growth.amount;
  }
  bool sees(until::Frozen frozen) const {
    return std::ranges::any_of(frame->threads, &ThreadView::frozen) == frozen.any;
  }
  bool sees(const until::Seen& seen) const { return is_seen(seen, *frame); }
};

}  // namespace

bool FactPattern::matches(const std::string& of_thread, const Fact& fact) const {
  if (!thread.empty() && thread != normalised(of_thread)) return false;
  if (!name.empty() && fact.name != name)
    return !fact.about.empty() && matches(of_thread, fact.about.front());
  return std::ranges::starts_with(values_of(fact), values, [](const auto& is, const auto& wanted) {
    return wanted.empty() || normalised(is) == wanted;
  });
}

bool WordsPattern::matches(const std::string& of_thread, const Fact& fact) const {
  return normalised(of_thread + " " + format_1::words_for(fact)).contains(text);
}

bool Watcher::sees_it_done(const Scenario& scenario, const Frame* frame, ModeOutcome outcome) {
  const auto holds = [&](const Condition& condition) {
    return std::visit(Judge{scenario, frame, outcome, first_}, condition);
  };
  // Counters grow from when the student did their part, and not from when the page began.
  if (!std::ranges::all_of(conditions_, [&](const Condition& each) {
        return std::holds_alternative<until::Growth>(each) || holds(each);
      })) {
    first_.reset();
    return false;
  }
  if (frame != nullptr && (!first_ || first_->run != frame->run)) first_ = *frame;
  return std::ranges::all_of(conditions_, holds);
}

}  // namespace ringside::core
