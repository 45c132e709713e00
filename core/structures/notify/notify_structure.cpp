
#include <mutex>
#include <ringside/notify/queue.hpp>

#include "engine/observed/observed.hpp"
#include "model/bad_input.hpp"
#include "model/scenario.hpp"
#include "structures/all.hpp"
#include "structures/notify/notify_workload.hpp"
#include "structures/notify/notify_world.hpp"

namespace ringside::core {

namespace {

using engine::Action;

std::vector<Parameter> notify_parameters() {
  return {
      tunable("producers", "Producers", "Each changes the module's state and announces it.", 3),
      tunable("listeners", "Listeners",
              "They have no threads. Whichever producer owns the queue calls them.", 2),
      {.name = "strategy",
       .label = "Strategy",
       .help =
           "exit: leave the event to the owner. wait: return once it is delivered. gate: change "
           "only when all earlier events are.",
       .choices = {"exit", "wait", "gate"}},
      {.name = "capacity",
       .label = "Capacity",
       .help = "When this many events wait, a change is refused and its producer backs off. "
               "0 is no bound, which only scripts may have.",
       .initial = 8,
       .max = 1'000'000},
      {.name = "batch",
       .label = "Batch",
       .help = "The most events that an owner takes at once. 0 is one when slowed down, and up "
               "to 1,024 at full speed.",
       .max = 1'000'000},
      untimed(tunable("slow_listeners", "Slow listeners",
                      "How many listeners take 20 steps and a millisecond over each callback.", 0)),
  };
}

std::vector<OperationForm> notify_operations() {
  return {
      {NotifyVerb::change, "change", "Changes the state and announces it, by the strategy."},
      {NotifyVerb::push, "push", "Adds an event, and does not dispatch."},
      {NotifyVerb::announce, "announce", "Pushes and polls in one."},
      {NotifyVerb::poll, "poll", "Dispatches, unless another thread is."},
      {NotifyVerb::sync, "sync", "Returns when all that was pushed is delivered."},
      {NotifyVerb::hold, "hold", "Stops dispatch."},
      {NotifyVerb::release, "release", "Ends its hold, and polls."},
      {NotifyVerb::add, "add NAME", "Registers a listener, which may be a new one."},
      {NotifyVerb::remove, "remove NAME", "Unregisters it, and waits for its callback."},
      {NotifyVerb::remove_nowait, "remove NAME nowait", "Unregisters it, and does not wait."},
      {NotifyVerb::destroy, "destroy NAME", "Any callback to it after this is a use after free."},
      {NotifyVerb::raise, "throw", "In a listener: ends the callback with an exception."},
      {NotifyVerb::read, "read", "Reads the state under the module lock."},
      {NotifyVerb::lock_module, "lock module", "Takes the module lock, which is recursive."},
      {NotifyVerb::unlock_module, "unlock module", "The outermost unlock dispatches."},
      {NotifyVerb::lock_user, "lock user", "Takes a recursive lock that is not the queue's."},
      {NotifyVerb::unlock_user, "unlock user", "Lets go of that lock."},
      {NotifyVerb::serve, "serve", "Makes this the home thread, and runs its event loop."},
  };
}

std::vector<Trouble> notify_troubles() {
  return {
      {.id = "slow-listener",
       .label = "Slow a listener",
       .undo_label = "Speed the listener up",
       .help = "The owner is kept busy, so events pile up or producers wait, by the strategy.",
       .parameter = "slow_listeners",
       .new_value = [](std::int64_t slow) { return slow == 0 ? 1 : 0; }},
      {.id = "freeze-owner",
       .label = "Freeze an owner",
       .undo_label = "Let the owner go",
       .help = "Freezes a producer inside a callback. No lock is held, so others can still push.",
       .role = "producer",
       .freeze_at = {{"hears", Action::act}}},
      burst("producer", "A producer makes 20 changes as fast as it can."),
  };
}

enum class ScriptOwner : std::uint8_t { setup, thread, listener };

void check_script(const Script& script, ScriptOwner runner) {
  int module_depth = 0;
  int user_depth = 0;
  for (const Operation& operation : script) {
    module_depth += operation.is(NotifyVerb::lock_module) ? 1 : 0;
    user_depth += operation.is(NotifyVerb::lock_user) ? 1 : 0;
    if ((operation.is(NotifyVerb::unlock_module) && --module_depth < 0) ||
        (operation.is(NotifyVerb::unlock_user) && --user_depth < 0)) {
      throw BadInput(operation.origin, "'{}' has no lock before it", operation.text);
    }
    if (operation.is(NotifyVerb::raise) && runner != ScriptOwner::listener)
      throw BadInput(operation.origin, "only a listener's script may throw");
    if (operation.is(NotifyVerb::serve) && runner != ScriptOwner::thread)
      throw BadInput(operation.origin, "only a thread's script may serve");
  }
}

void check_names(const Scenario& scenario) {
  std::vector<std::string> known = registered_listeners(scenario);
  const auto operations = all_operations(scenario);
  const auto is_known = [&known](const Operation* operation) {
    return std::ranges::count(known, operation->name) > 0;
  };
  for (const Operation* operation : operations) {
    if (!operation->is(NotifyVerb::add) || is_known(operation)) continue;
    if (operation->name.contains(' ')) {
      throw BadInput(operation->origin,
                     "in {}, put ';' between operations, or declare a listener of "
                     "several words in a [[listener]]",
                     in_quotes(operation->text));
    }
    if (std::ssize(known) == limits::threads_in_role) {
      throw BadInput(operation->origin, "there may be at most {} listeners",
                     limits::threads_in_role);
    }
    known.push_back(operation->name);
  }
  for (const Operation* operation : operations) {
    if (!operation->name.empty() && !is_known(operation))
      throw BadInput(operation->origin, unknown("listener", operation->name, known));
  }
}

void check_notify(Scenario& scenario) {
  const auto named = std::ssize(scenario.listeners);
  if (named > 0 && !scenario.states("listeners"))
    scenario.set_value("listeners", named, scenario.name);
  if (scenario.value("listeners") < named) {
    throw BadInput(scenario.origin_of("listeners"),
                   "listeners must be at least {}, as the scenario names that many", named);
  }
  if (scenario.value("capacity") == 0 && scenario.count_of("producer") > 0)
    throw BadInput(scenario.origin_of("capacity"),
                   "capacity must be from 1 to 1000000, as producers would fill an unbounded queue "
                   "without end");
  check_script(scenario.setup, ScriptOwner::setup);
  for (const ListenerSpec& listener : scenario.listeners)
    check_script(listener.script, ScriptOwner::listener);
  int homes = 0;
  for (const ThreadGroup& group : scenario.threads) {
    check_script(group.script, ScriptOwner::thread);
    if (group.uses(NotifyVerb::serve) && ++homes > 1)
      throw BadInput(group.origin, "only one thread may serve, as a queue has one home");
  }
  check_names(scenario);
}

}  // namespace

std::optional<Reading> read_notify_value(Label variable, std::uint64_t value) {
  if (std::string_view(variable.name) != "calling") return {};
  return Reading{"calling", value == 0 ? "nobody" : "a listener"};
}

std::optional<Fact> describe_notify_step(const engine::Access& step) {
  using Is = NotifyFacts;
  const bool looks = step.action == Action::load;
  if (step.is("queue lock") && step.purpose != 0)
    return Fact{notify_phrases[step.purpose - 1].name};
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

Workload notify_workload(const Scenario& scenario, Contender contender) {
  const auto bound = [&](const char* name) {
    return scenario.size(name) == 0 ? NotifyOptions::unbounded : scenario.size(name);
  };
  return [contender, producers = scenario.size("producers"), listeners = scenario.size("listeners"),
          options = NotifyOptions{.capacity = bound("capacity"), .batch_limit = bound("batch")},
          strategy = scenario.choice<Strategy>("strategy")](std::chrono::nanoseconds duration) {
    std::vector<Audience> audiences(listeners, Audience(producers));
    NotifyQueue<Tick> queue(options);
    for (Audience& audience : audiences) queue.add_listener(audience);
    const auto through_the_queue = [&](Tick tick) {
      return queue.change(strategy, [tick] { return tick; }) == ChangeResult::made;
    };
    // The baseline calls the listeners under the module's lock, so they cannot call back in.
    std::mutex mutex;
    const auto under_a_mutex = [&](Tick tick) {
      const std::scoped_lock lock(mutex);
      for (Audience& audience : audiences) audience.on_event(tick);
      return true;
    };
    const Timing timing =
        run_trial(contender == Contender::mutex ? producers_of(producers, under_a_mutex)
                                                : producers_of(producers, through_the_queue),
                  duration);
    for (const Audience& audience : audiences) audience.require(timing.operations);
    return timing;
  };
}

Structure notify_structure() {
  return {.name = "notify",
          .title = "Notify queue",
          .parameters = notify_parameters(),
          .roles = {{"producer", "producers", 30, [](const Scenario&, int) { return "change"; }}},
          .operations = notify_operations(),
          .flaws = notify_flaws(),
          .troubles = notify_troubles(),
          .violations = {std::from_range, notify_violations},
          .phrases = {std::from_range, notify_phrases},
          .has_listeners = true,
          .rates_title = "Events per second",
          .rates = {"pushed", "delivered", "refused"},
          .gauges_title = "The listeners' lag, events",
          .measuring = {"strategy", "events", {"capacity=65536"}, notify_workload},
          .check = check_notify,
          .make_world =
              [](const Scenario& scenario) {
                return std::make_unique<NotifyWorld<engine::Observed>>(scenario);
              },
          .describe = describe_notify_step,
          .read = read_notify_value};
}

}  // namespace ringside::core
