#include <mutex>

#include "structures/all.hpp"
#include "structures/counter/counter_world.hpp"

namespace ringside::core {

/// An update that the plain method loses counts as dropped.
Workload counter_workload(const Scenario& scenario, Contender contender) {
  return [contender, method = scenario.choice<Method>("method"),
          adders = scenario.size("adders")](std::chrono::nanoseconds duration) {
    SharedCounter counter(contender == Contender::mutex ? Method::plain : method);
    std::mutex mutex;
    const auto add = [&](std::uint64_t /*index*/) {
      std::unique_lock lock(mutex, std::defer_lock);
      if (contender == Contender::mutex) lock.lock();
      counter.increment();
      return true;
    };
    Timing timing = run_trial(
        std::vector<Runner>(adders, [&](Lap& lap) { lap.repeat(add, Idling{}); }), duration);
    timing.refusals = timing.operations - counter.read();
    timing.operations = counter.read();
    if (timing.refusals > 0 && (method != Method::plain || contender == Contender::mutex))
      throw WrongResult("an update was lost");
    return timing;
  };
}

Structure counter_structure() {
  return {.name = "counter",
          .title = "Shared counter",
          .parameters = {tunable("adders", "Adders", "Each adds 1, over and over.", 2),
                         {.name = "method",
                          .label = "Method",
                          .help = "plain: read, then write. locked: the same under a lock. cas: "
                                  "write only if it is still what was read.",
                          .initial = 2,
                          .choices = {"plain", "locked", "cas"}}},
          .roles = {{"adder", "adders", 5, [](const Scenario&, int) { return "add"; }}},
          .operations = {{0, "add", "Adds 1, by the method."}},
          .flaws = {},
          .troubles = {{.id = "freeze-adder",
                        .label = "Freeze one after its read",
                        .undo_label = "Let it write",
                        .help = "Freezes an adder between its read and its write.",
                        .role = "adder",
                        .freeze_at = {{"the count", std::nullopt}}}},
          .violations = {lost_update_kind},
          .phrases = {std::from_range, counter_phrases},
          .rates_title = "Increments per second",
          .rates = {"increments", "lost"},
          .gauges_title = "Between read and write",
          .measuring = {"method", "increments", {}, counter_workload, "plain"},
          .check = [](Scenario&) {},
          .make_world =
              [](const Scenario& scenario) { return std::make_unique<CounterWorld>(scenario); },
          .describe = [](const engine::Access& step) -> std::optional<Fact> {
            if (step.action != engine::Action::store) return {};
            return CounterFacts::of("write-over", step.after, step.before);
          }};
}

}  // namespace ringside::core
