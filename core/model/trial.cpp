#include "model/trial.hpp"

#include <algorithm>
#include <ringside/sync/backoff.hpp>
#include <thread>

#include "engine/live/start_thread.hpp"

namespace ringside::core {

namespace {

double percentile(std::vector<Lap::Clock::duration>& latencies, std::size_t percent) {
  if (latencies.empty()) return 0;
  const auto place =
      latencies.begin() + static_cast<std::ptrdiff_t>(latencies.size() * percent / 100);
  std::ranges::nth_element(latencies, place);
  return std::chrono::duration<double, std::nano>(*place).count();
}

}  // namespace

Timing run_trial(const std::vector<Runner>& runners, std::chrono::nanoseconds duration) {
  enum class Signal : std::uint8_t { wait, go, give_up };
  std::atomic<Signal> signal = Signal::wait;
  alignas(cache_line) std::atomic<bool> over = false;
  std::vector<Lap> laps(runners.size(), Lap(over));
  std::vector<std::jthread> threads;
  const auto announce = [&signal](Signal next) {
    signal = next;
    signal.notify_all();
  };
  try {
    for (std::size_t i = 0; i < runners.size(); ++i) {
      threads.push_back(engine::start_thread([&, i] {
        signal.wait(Signal::wait);
        if (signal == Signal::go) runners[i](laps[i]);
      }));
    }
  } catch (...) {
    announce(Signal::give_up);
    throw;
  }
  const auto began = Lap::Clock::now();
  announce(Signal::go);
  std::this_thread::sleep_for(duration);
  over = true;
  threads.clear();

  Timing timing{.seconds = std::chrono::duration<double>(Lap::Clock::now() - began).count()};
  std::vector<Lap::Clock::duration> latencies;
  for (const Lap& lap : laps) {
    timing.operations += lap.operations;
    timing.refusals += lap.refusals;
    latencies.insert(latencies.end(), lap.latencies.begin(), lap.latencies.end());
  }
  timing.p50_ns = percentile(latencies, 50);
  timing.p99_ns = percentile(latencies, 99);
  return timing;
}

void Idling::operator()(unsigned /*attempts*/) const {
  for (int i = 0; i < spins; ++i) Backoff::relax();
  std::this_thread::yield();
}

}  // namespace ringside::core
