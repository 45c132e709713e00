#include "engine/observed/observed.hpp"
#include "model/bad_input.hpp"
#include "model/scenario.hpp"
#include "structures/all.hpp"
#include "structures/window/window_workload.hpp"
#include "structures/window/window_world.hpp"

namespace ringside::core {

namespace {

using engine::Action;
using Change = Parameter::Change;

constexpr std::int64_t max_size = 1 << 20;
constexpr std::uint64_t max_id = 1'000'000'000'000;

std::vector<Parameter> window_parameters() {
  return {
      tunable("setters", "Setters", "They append entries, and commit the pending ones.", 2),
      tunable("getters", "Getters", "They pin an entry, use its value and revert.", 2),
      tunable("movers", "Movers", "They slide committed entries out of the window.", 1),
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
       [](const Scenario&, int index) { return index == 0 ? "set 0" : "set 0 pending"; }},
      {"getter", "getters", 6, [](const Scenario&, int) { return "get 0; revert"; }},
      {"mover", "movers", 45, [](const Scenario&, int) { return "move"; }},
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
      {WindowVerb::flag, "flag NUMBER", "Raises a seq_cst flag of the scripts' own.", 0, max_id},
      {WindowVerb::check, "check NUMBER", "Looks whether that flag is raised.", 0, max_id},
      {WindowVerb::allow, "allow ID", "Lets a pending entry slide, by a release store.", 0, max_id},
  };
}

std::vector<Trouble> window_troubles() {
  return {
      {.id = "hold",
       .label = "Hold an entry",
       .undo_label = "Let the entry go",
       .help = "Freezes a getter while it holds a value. The window cannot slide past that entry.",
       .role = "getter",
       .freeze_at = {{"value", Action::act}}},
      {.id = "freeze-setter",
       .label = "Freeze a setter mid-set",
       .undo_label = "Let the setter go",
       .help = "Freezes a setter with its entry LOCKED, or in scheme 1 with the read lock held.",
       .role = "setter",
       .freeze_at = {{"chain", Action::load}}},
      burst("setter", "A setter does 20 sets as fast as it can."),
      {.id = "overlap",
       .label = "Overlap the readers",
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
    if (operation.is(WindowVerb::revert) && --gets < 0)
      throw BadInput(operation.origin, "this revert has no get before it to give back");
  }
}

void check_window(const Scenario& scenario) {
  check_reverts(scenario.setup);
  for (const ThreadGroup& group : scenario.threads) check_reverts(group.script);
}

}  // namespace

Workload window_workload(const Scenario& scenario, Contender contender) {
  const WindowLoad load{{scenario.size("common_size"), scenario.size("special_size")},
                        scenario.size("setters"),
                        scenario.size("getters"),
                        scenario.size("movers")};
  return with_table(scenario.text("scheme"), contender == Contender::mutex,
                    [&]<class Table>(std::type_identity<Table>) -> Workload {
                      return [load](std::chrono::nanoseconds duration) {
                        Table table(load);
                        return time_window(table, load, duration);
                      };
                    });
}

Structure window_structure() {
  return {.name = "window",
          .title = "Sliding window",
          .parameters = window_parameters(),
          .roles = window_roles(),
          .operations = window_operations(),
          .flaws = window_flaws(),
          .troubles = window_troubles(),
          .violations = {std::from_range, window_violations},
          .phrases = {std::from_range, window_phrases},
          .rates_title = "Entries per second",
          .rates = {"accepted", "slid", "refused"},
          .gauges_title = "The mover's lag, entries",
          .measuring = {"scheme",
                        "entries",
                        {"common_size=4096", "special_size=4096", "getters=0"},
                        window_workload},
          .check = check_window,
          .make_world = make_window_world<engine::Observed>,
          .describe = describe_window_step,
          .read = read_window_value};
}

}  // namespace ringside::core
