/// The names of all that can happen to a sliding window, and the words for each.
#pragma once

#include <ringside/window/window.hpp>

#include "model/flaw.hpp"
#include "model/memory_view.hpp"
#include "model/phrase.hpp"

namespace ringside::core {

inline constexpr engine::ViolationKind window_violations[]{
    {"leak"},           {"wrong-id"},    {"set-not-seen"}, {"set-after-slide"},
    {"slot-not-clean"}, {"start-fell"},  {"two-owners"},   {"left-locked"},
    {"left-behind"},    {"bad-count"},   {"bad-refusal"},  {"barrier-refused"},
    {"use-after-free"}, {"double-free"}, {"no-one-order"}};
consteval engine::ViolationKind window_violation(std::string_view name) {
  return listed(window_violations, name);
}

inline constexpr Phrase window_phrases[]{
    // Steps.
    {"look", "looks at slot {0}: {1:NULL|USE|LOCKED}, count {2}"},
    {"pin", "pins slot {0}: the count goes from {1} to {2}"},
    {"unpin", "unpins slot {0}: the count goes from {1} to {2}"},
    {"count-window", "counts the window's reference to slot {0}: the count goes from {1} to {2}"},
    {"uncount-window",
     "takes away the window's reference to slot {0}: the count goes from {1} to {2}"},
    {"turn-entry", "takes slot {0} from {1:NULL|USE|LOCKED} to {2:NULL|USE|LOCKED}"},
    {"turn-and-count",
     "takes slot {0} from {1:NULL|USE|LOCKED} to {2:NULL|USE|LOCKED}, and the count goes from {3} "
     "to {4}"},
    {"store-again", "stores {1:NULL|USE|LOCKED} in slot {0} again"},
    {"fail-to-take", "fails to take the count of slot {0} from 1 to 0: it is {1}"},
    {"leave-count", "leaves the count of slot {0} at {1}: the window is counted already"},
    {"lose-entry", "loses a race for slot {0}, which is now {1:NULL|USE|LOCKED} with count {2}"},
    {"free-values", "frees the values in slot {0}"},
    {"clear-chain", "clears the chain of slot {0}"},
    {"look-for-values", "looks whether slot {0} still has its values"},
    {"take-newest", "takes the newest value in slot {0}"},
    {"find-no-value", "finds no value in slot {0} to overwrite"},
    {"ask-to-overwrite", "asks whether it may overwrite the value in slot {0}"},
    {"append", "appends its value to the chain of slot {0}"},
    {"lose-append", "loses a race to append to slot {0}, and will ask again"},
    {"use-value", "uses the value that it got for id {0}"},
    {"move", "moves {0} from {1} to {2}"},
    {"confirm", "confirms that {0} is still {1}"},
    {"raise-flag", "raises its own flag {0}"},
    {"check-flag", "finds flag {0} {1:down|raised}"},
    {"allow", "allows {0} to slide"},
    {"ask-if-allowed", "finds that {0} is {1:not yet |}allowed to slide"},
    // Waits.
    {"readers", "for the readers of entry {0}"},
    {"unlocked", "for entry {0} to be unlocked"},
    {"turn", "for last_start to reach {0}"},
    // Results.
    {"set", "sets {0} to v{1}, {2:pending|committed|with set_special}"},
    {"set-out-of-range", "cannot set {0}: it is outside the window", Tone::trouble},
    {"set-refused", "may not overwrite {0}: it is committed"},
    {"got", "gets {0}: v{1}"},
    {"get-empty", "cannot get {0}: it is empty"},
    {"get-out-of-range", "cannot get {0}: it is outside the window"},
    {"reverted", "reverts {0}"},
    {"flag-is", "sees flag {0} {1:down|raised}"},
    {"found-end", "finds that end is {0}"},
    {"slid", "slides {0} {0:entries|entry|entries} out{1:|, and stops at a handle of its own}"},
};
using WindowFacts = Facts<window_phrases>;

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_window_step(const engine::Access& step);
/// See Structure::read.
[[nodiscard]] std::optional<Reading> read_window_value(Label variable, std::uint64_t value);

enum class WindowPurpose : std::uint8_t { none, pin, unpin, newest, end, count, take, clean };

}  // namespace ringside::core
