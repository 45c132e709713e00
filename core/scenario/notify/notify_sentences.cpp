#include <array>
#include <format>

#include "scenario/notify/notify_structure.hpp"
#include "scenario/sentences.hpp"

namespace ringside::scenario {

using engine::Access;
using engine::Action;

namespace {

/// The work under the queue's lock is no step of its own, so the lock's sentence tells of it.
std::string about_locked_step(const Access& step) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 16> purposes{{
      {"announce_item", "to announce its event"},
      {"enqueue", "to push its event"},
      {"reserve", "to reserve room for its event"},
      {"dispatch", "to become the owner, if there is none"},
      {"await_delivery", "to see how far delivery has come"},
      {"serve_batch", "to answer the wake"},
      {"leave", "to give up ownership"},
      {"leave_early", "to see whether the FIFO is empty"},
      {"test_gate", "to test the gate"},
      {"wait_for_no_owner", "to see whether there is an owner"},
      {"wait_for_news", "again, to see what has changed"},
      {"hold", "to hold dispatch"},
      {"release", "to end its hold"},
      {"add_listener", "to add a listener"},
      {"remove_listener", "to take a listener off the list"},
      {"begin_callback", "to see whether the listener is still registered"},
  }};
  for (const auto& [function, purpose] : purposes) {
    if (is_in(step, function)) return std::format("takes the queue lock {}", purpose);
  }
  return {};
}

}  // namespace

std::string describe_notify_step(const Access& step) {
  const bool is_load = step.action == Action::load;
  if (step.is("queue lock") && step.takes_lock()) return about_locked_step(step);
  if (step.is("state")) return std::format("changes the module's state to {}", step.label.index);
  if (step.is("hears"))
    return std::format("runs a listener's callback for event {}", step.label.index);
  if (step.is("destroys")) return "destroys the listener";
  if (step.is("calling")) {
    if (is_load)
      return step.before == 0 ? "sees that no callback is running"
                              : "sees that a callback is running";
    return step.after == 0 ? "marks the callback as ended" : "marks a callback as begun";
  }
  if (step.is("removals")) {
    return is_load ? "checks whether a listener has been removed" : "announces the removal";
  }
  if (step.is("callbacks")) return is_load ? "notes which callback it is" : "counts the callback";
  if (step.is("home's wake")) {
    if (step.action == Action::store) return "wakes the home thread";
    return step.before == 0 ? "finds no wake for it" : "takes its wake";
  }
  if (step.is("callback")) return "for the callback to end";
  if (step.is("wake")) return step.action == Action::sleep ? "for a wake" : "for dispatch";
  return {};
}

}  // namespace ringside::scenario
