/// One timed run of a workload on real threads, with no probes.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <ringside/sync/label.hpp>
#include <stdexcept>
#include <vector>

namespace ringside::core {

/// A workload's check found that something was lost, repeated or changed.
class WrongResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Timing {
  double seconds = 0;
  std::uint64_t operations = 0;
  std::uint64_t refusals = 0;  ///< Attempts that were dropped or refused, and made again.
  double p50_ns = 0;
  double p99_ns = 0;

  [[nodiscard]] double throughput() const { return static_cast<double>(operations) / seconds; }
};

/// What one thread of a trial has to hand.
class alignas(cache_line) Lap {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Lap(const std::atomic<bool>& over) : over_(&over) {}

  [[nodiscard]] bool going() const { return !over_->load(std::memory_order_relaxed); }

  /// Does operations until the time is up, and times a sample of them. `attempt` returns whether
  /// the operation is done. If not, `pause(attempts)` is called before the next attempt.
  [[gnu::flatten]] void repeat(auto attempt, auto pause) {
    const auto operate = [&] {
      for (unsigned attempts = 1; !attempt(operations); ++attempts) {
        ++refusals;
        if (!going()) return false;
        pause(attempts);
      }
      ++operations;
      return true;
    };
    while (going()) {
      // A prime, so that the sample keeps no step with a workload's own period.
      for (int i = 1; i < sample_period; ++i) {
        if (!operate() || !going()) return;
      }
      const auto began = Clock::now();
      if (operate() && latencies.size() < most_samples) latencies.push_back(Clock::now() - began);
    }
  }

  std::uint64_t operations = 0;
  std::uint64_t refusals = 0;
  std::vector<Clock::duration> latencies;

 private:
  static constexpr int sample_period = 61;
  static constexpr std::size_t most_samples = 1 << 18;

  const std::atomic<bool>* over_;
};

using Runner = std::function<void(Lap&)>;

/// Starts a thread for each runner, all at once, and tells them when the time is up. The clock
/// stops when all have returned. Throws engine::NoThread.
[[nodiscard]] Timing run_trial(const std::vector<Runner>& runners,
                               std::chrono::nanoseconds duration);

/// What a thread does when it finds nothing to do. It can change a result severalfold.
struct Idling {
  int spins = 0;  ///< Before it yields. A spin is a few dozen cycles.

  void operator()(unsigned /*attempts*/ = 1) const;
};

}  // namespace ringside::core
