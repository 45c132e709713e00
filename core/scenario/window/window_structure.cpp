#include "scenario/window/window_structure.hpp"

#include "engine/observed.hpp"
#include "scenario/bad_input.hpp"
#include "scenario/window/window_world.hpp"

namespace ringside::scenario {

namespace {

using engine::Action;
using Change = Parameter::Change;
using Sample = std::vector<std::string>;

constexpr std::int64_t max_size = 1 << 20;
constexpr std::uint64_t max_id = 1'000'000'000'000;

Parameter thread_count(std::string_view name, std::string_view label, std::string_view help,
                       std::int64_t initial) {
  return {name, label, help, initial, 0, limits::threads_in_role, Change::while_running};
}

std::vector<Parameter> window_parameters() {
  return {
      thread_count("setters", "Setters", "They append entries, and commit the pending ones.", 2),
      thread_count("getters", "Getters", "They pin an entry, use its value and revert.", 2),
      thread_count("movers", "Movers", "They slide committed entries out of the window.", 1),
      {.name = "scheme",
       .label = "Scheme",
       .help = "1: a read-write lock guards start. 2: entry states and last_start. "
               "3: entry states alone.",
       .initial = 1,
       .choices = {"1", "2", "3"}},
      {.name = "common_size",
       .label = "Common size",
       .help = "How many ids an ordinary set may use.",
       .initial = 10,
       .min = 1,
       .max = max_size},
      {.name = "special_size",
       .label = "Special size",
       .help = "How many slots there are. Those beyond the common size are reserved for "
               "set_special.",
       .initial = 12,
       .min = 1,
       .max = max_size,
       .at_least = "common_size"},
      {.name = "overlap",
       .label = "Gets overlap",
       .help = "Each getter takes a new handle on the oldest entry before it lets go of the last.",
       .change = Change::while_running,
       .choices = {"off", "on"},
       .is_measured = false},
  };
}

std::vector<Role> window_roles() {
  return {
      {"setter", "setters", 6,
       [](const Scenario&, int index) {
         return index == 0 ? Sample{"set 0"} : Sample{"set 0 pending"};
       }},
      {"getter", "getters", 6, [](const Scenario&, int) { return Sample{"get 0", "revert"}; }},
      {"mover", "movers", 45, [](const Scenario&, int) { return Sample{"move"}; }},
  };
}

std::vector<OperationForm> window_operations() {
  return {
      {WindowVerb::set, "set ID", "Sets a committed value, which can slide out.", 0, max_id},
      {WindowVerb::set_pending, "set ID pending", "Sets a value that can be overwritten.", 0,
       max_id},
      {WindowVerb::set_special, "set_special ID", "Sets a value, in the reserve if need be.", 0,
       max_id},
      {WindowVerb::get, "get ID", "Pins the entry, and holds its newest value.", 0, max_id},
      {WindowVerb::revert, "revert", "Uses the value of its last get, and gives it back."},
      {WindowVerb::move, "move", "Slides out what it can, waiting for readers."},
      {WindowVerb::try_move, "try_move", "Slides out what it can, stopping at a held entry."},
      {WindowVerb::end, "end", "Looks for one past the highest id that is set."},
  };
}

std::vector<Flaw> window_flaws() {
  constexpr FlawsIn flaw{"core/scenario/window/window_flaws.hpp"};
  constexpr std::string_view base = "core/ringside/window/base.hpp";
  constexpr std::string_view states = "core/ringside/window/entry_states.hpp";
  constexpr std::string_view scheme2 = "core/ringside/window/scheme2.hpp";
  constexpr std::string_view scheme3 = "core/ringside/window/scheme3.hpp";
  return {
      flaw(WindowFlaw::check_then_pin, "window-check-then-pin", {base, "pin"}, "check_then_pin",
           "Get tests the count, and raises it in a second step.", "It revives a freed entry."),
      flaw(WindowFlaw::no_recheck, "window-no-recheck", {base, "keep_pin"}, "no_recheck",
           "Get does not read start again after it pins.",
           "It returns the value of the id one lap later."),
      flaw(WindowFlaw::retry_leak, "window-retry-leak", {base, "keep_pin"}, "retry_leak",
           "Get finds that start has passed its id, and leaves without unpinning.",
           "The count never falls, and the mover waits for ever."),
      flaw(WindowFlaw::overwrite_counts, "window-overwrite-counts", {states, "unlock_in_use"},
           "overwrite_counts", "Every overwrite raises the count.",
           "The mover waits for ever, even with one thread."),
      flaw(WindowFlaw::reader_frees, "window-reader-frees", {base, "unpin"}, "reader_frees",
           "The revert that reaches 0 frees the chain.",
           "In scheme 2 the mover frees it too: a double free."),
      flaw(WindowFlaw::wait_locked, "window-wait-locked", {base, "take_last_count"}, "wait_locked",
           "The mover waits for readers while it holds its lock.",
           "In schemes 1 and 3 it deadlocks with a reader that calls set."),
      flaw(WindowFlaw::test_then_lock, "window-test-then-lock", {states, "try_lock"},
           "test_then_lock", "LOCKED is tested, and then stored.",
           "In schemes 2 and 3 two threads own one entry."),
      flaw(WindowFlaw::stays_locked, "window-stays-locked", {states, "refuse"}, "stays_locked",
           "A refused overwrite returns without restoring the state.",
           "In schemes 2 and 3 the entry is LOCKED for ever."),
      flaw(WindowFlaw::stale_target, "window-stale-target", {scheme2, "claim_range"},
           "stale_target", "The mover exchanges start for a target that it worked out earlier.",
           "In scheme 2 start moves backwards."),
      flaw(WindowFlaw::get_ahead, "window-get-ahead", {scheme2, "in_range"}, "get_ahead",
           "Get bounds ids by start, and not by last_start.",
           "In scheme 2 it returns the value of the id one lap earlier."),
      flaw(WindowFlaw::unordered_publish, "window-unordered-publish", {scheme2, "await_turn"},
           "unordered_publish", "A mover stores last_start without waiting its turn.",
           "In scheme 2 a slot is reused before it is cleaned."),
      flaw(WindowFlaw::null_first, "window-null-first", {scheme3, "leave_behind"}, "null_first",
           "The mover stores NULL before it raises start.",
           "In scheme 3 a set lands in an id that has slid out."),
      flaw(WindowFlaw::no_reserve, "window-no-reserve", {base, "special_limit"}, "no_reserve",
           "The sync barrier is written as an ordinary set.",
           "A new leader with a full window never recovers."),
  };
}

std::vector<Trouble> window_troubles() {
  return {
      {.label = "Hold an entry",
       .undo_label = "Let the entry go",
       .help = "Freezes a getter while it holds a value. The window cannot slide past that entry.",
       .role = "getter",
       .freeze_at = {{"value", Action::act}}},
      {.label = "Freeze a setter mid-set",
       .undo_label = "Let the setter go",
       .help = "Freezes a setter with its entry LOCKED, or in scheme 1 with the read lock held.",
       .role = "setter",
       .freeze_at = {{"chain", Action::load}}},
      {.label = "Send a burst",
       .undo_label = {},
       .help = "A setter does 20 sets as fast as it can.",
       .role = "setter",
       .hurry = 20},
      {.label = "Overlap the readers",
       .undo_label = "End the overlap",
       .help = "The oldest entry always has a reader. That starves the mover in schemes 1 and 3, "
               "and cannot in scheme 2.",
       .parameter = "overlap",
       .new_value = [](std::int64_t on) { return 1 - on; }},
  };
}

void check_reverts(const Script& script) {
  int gets = 0;
  for (const Operation& operation : script) {
    if (operation.is(WindowVerb::get)) ++gets;
    if (operation.is(WindowVerb::revert) && --gets < 0) {
      throw BadInput(operation.origin, "this revert has no get before it to give back");
    }
  }
}

void check_window(const Scenario& scenario) {
  check_reverts(scenario.setup);
  for (const ThreadGroup& group : scenario.threads) check_reverts(group.script);
}

}  // namespace

Structure window_structure() {
  return {
      .name = "window",
      .title = "Sliding window",
      .parameters = window_parameters(),
      .roles = window_roles(),
      .operations = window_operations(),
      .flaws = window_flaws(),
      .troubles = window_troubles(),
      .violations = {"use-after-free", "double-free", "leak", "wrong-id", "set-not-seen",
                     "set-after-slide", "slot-not-clean", "start-fell", "two-owners", "left-locked",
                     "left-behind", "bad-count", "bad-refusal", "barrier-refused"},
      .rates_title = "Entries per second",
      .rates = {"accepted", "slid", "refused"},
      .gauges_title = "The mover's lag, entries",
      .measuring = {"scheme",
                    "entries",
                    {"common_size=4096", "special_size=4096", "getters=0"},
                    window_workload},
      .check = check_window,
      .make_world = make_window_world<engine::Observed>,
      .describe = describe_window_step};
}

}  // namespace ringside::scenario
