/// The names of all that can happen to a notify queue, and the words for each.
#pragma once

#include <ringside/notify/queue.hpp>

#include "model/flaw.hpp"
#include "model/memory_view.hpp"
#include "model/phrase.hpp"

namespace ringside::core {

inline constexpr engine::ViolationKind notify_violations[]{
    {"out-of-order"},           {"overlap"},     {"not-once"},   {"stranded"},
    {"owner-at-rest"},          {"stale-state"}, {"sync-early"}, {"began-after-remove"},
    engine::use_after_free_kind};
consteval engine::ViolationKind notify_violation(std::string_view name) {
  return listed(notify_violations, name);
}

inline constexpr Phrase notify_phrases[]{
    // Steps. What is done under the queue's lock is no step of its own, so these say what it is.
    // They come first, in the order of detail::To.
    {"lock-to-announce", "takes the queue lock to announce its event"},
    {"lock-to-push", "takes the queue lock to push its event"},
    {"lock-to-reserve", "takes the queue lock to reserve room for its event"},
    {"lock-to-dispatch", "takes the queue lock to become the owner, if there is none"},
    {"lock-to-see-progress", "takes the queue lock to see how far delivery has come"},
    {"lock-to-serve", "takes the queue lock to answer the wake"},
    {"lock-to-leave", "takes the queue lock to give up ownership"},
    {"lock-to-see-fifo", "takes the queue lock to see whether the FIFO is empty"},
    {"lock-to-test-gate", "takes the queue lock to test the gate"},
    {"lock-to-see-owner", "takes the queue lock to see whether there is an owner"},
    {"lock-to-see-news", "takes the queue lock again, to see what has changed"},
    {"lock-to-hold", "takes the queue lock to hold dispatch"},
    {"lock-to-release", "takes the queue lock to end its hold"},
    {"lock-to-add", "takes the queue lock to add a listener"},
    {"lock-to-remove", "takes the queue lock to take a listener off the list"},
    {"lock-to-see-listener",
     "takes the queue lock to see whether the listener is still registered"},
    {"change-state", "changes the module's state to {0}"},
    {"call-back", "runs a listener's callback for event {0}"},
    {"destroy", "destroys the listener"},
    {"see-callback", "sees that {0:no|a} callback is running"},
    {"mark-callback", "marks {0:the callback as ended|a callback as begun}"},
    {"check-removals", "checks whether a listener has been removed"},
    {"announce-removal", "announces the removal"},
    {"note-callback", "notes which callback it is"},
    {"count-callback", "counts the callback"},
    {"wake-home", "wakes the home thread"},
    {"take-wake", "{0:finds no wake for it|takes its wake}"},
    // Waits.
    {"callback", "for the callback to end"},
    {"dispatch", "for dispatch"},
    {"wake", "for a wake"},
    // Results.
    {"changed", "has changed the state to {0}"},
    {"not-changed", "makes no change: {0:it would wait for itself|the queue is full}",
     Tone::trouble},
    {"pushed", "pushes an event"},
    {"not-pushed", "cannot push: the queue is full", Tone::trouble},
    {"announced", "announces an event"},
    {"not-announced", "cannot announce: the queue is full", Tone::trouble},
    {"polled",
     "polls: {0:all is delivered|another thread will dispatch|it is dispatching or holding "
     "already|nothing happens under the module lock}"},
    {"synced",
     "syncs: {0:all is delivered|another thread will dispatch|it is dispatching or holding "
     "already|nothing happens under the module lock}"},
    {"held", "{0:cannot hold: there is an owner or a hold|holds dispatch}"},
    {"released", "{0:has no hold to release|releases its hold}"},
    {"added", "adds {0}{1:, which was there already|}"},
    {"removed", "removes {0}"},
    {"not-removed", "may not wait for {0} under the module lock", Tone::trouble},
    {"destroyed", "destroys {0}"},
    {"read-module", "reads the module: state {0}"},
    {"caught", "catches what a listener threw", Tone::trouble},
    {"served", "leaves its event loop"},
};
static_assert(notify_phrases[std::to_underlying(detail::To::see_listener) - 1].name ==
              "lock-to-see-listener");
using NotifyFacts = Facts<notify_phrases>;

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_notify_step(const engine::Access& step);
/// See Structure::read.
[[nodiscard]] std::optional<Reading> read_notify_value(Label variable, std::uint64_t value);

}  // namespace ringside::core
