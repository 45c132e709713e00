#include <mutex>
#include <ringside/notify/queue.hpp>

#include "model/scenario.hpp"
#include "structures/notify/notify_structure.hpp"
#include "structures/notify/notify_workload.hpp"

namespace ringside::core {

Workload notify_workload(const Scenario& scenario, Contender contender) {
  const auto size = [&](const char* name) {
    return static_cast<std::size_t>(scenario.value(name));
  };
  const auto bound = [&](const char* name) {
    return size(name) == 0 ? NotifyOptions::unbounded : size(name);
  };
  return [contender, producers = size("producers"), listeners = size("listeners"),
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

}  // namespace ringside::core
