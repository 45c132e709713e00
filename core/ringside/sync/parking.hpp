#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <ringside/sync/backoff.hpp>
#include <ringside/sync/label.hpp>
#include <stop_token>

namespace ringside {

using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline no_deadline = Deadline::max();

/// The deadline `timeout` from now. One too far off to represent never comes.
template <class Rep, class Period>
[[nodiscard]] Deadline deadline_after(std::chrono::duration<Rep, Period> timeout) {
  constexpr std::chrono::duration<double> century = std::chrono::years(100);
  if (timeout > century) return no_deadline;
  const auto now = std::chrono::steady_clock::now();
  return timeout > timeout.zero() ? now + std::chrono::ceil<Deadline::duration>(timeout) : now;
}

namespace native {

/// Where threads sleep in the kernel until another makes their condition true and calls wake().
class Parking {
 public:
  /// Returns whether `woken()` became true before the deadline or a request to stop.
  bool sleep(Label /*unused*/, auto woken, Deadline deadline, const std::stop_token& stop) {
    // Waking a sleeper costs far more than these few microseconds.
    if (spin_until(woken)) return true;
    const std::stop_callback on_stop(stop, [this] { wake(); });
    std::unique_lock lock(mutex_);
    const auto over = [&] { return woken() || stop.stop_requested(); };
    // The latest time that there is would overflow on its way to the kernel.
    if (deadline == no_deadline) {
      changed_.wait(lock, over);
    } else {
      changed_.wait_until(lock, deadline, over);
    }
    return woken();
  }

  [[gnu::noinline]] void wake() {
    // Passing through the mutex waits out a sleeper that is between its test and its sleep.
    std::unique_lock(mutex_).unlock();
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace native
}  // namespace ringside
