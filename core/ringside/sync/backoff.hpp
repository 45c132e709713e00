#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <semaphore>
#include <thread>

namespace ringside {

/// Paces a loop that waits for another thread: it spins, then yields, then sleeps.
/// A sleep lasts an eighth of the time slept so far, so a long wait costs almost no CPU and ends
/// little later than it could have.
class Backoff {
 public:
  /// A wait for a lock is no point at which to cancel a thread, just as with std::mutex.
  enum class For : std::uint8_t { event, lock };

  Backoff() = default;
  explicit Backoff(For what) : for_(what) {}

  [[gnu::noinline]] void pause() {
    if (spinning()) {
      for (int i = 0; i < (4 << round_); ++i) relax();
      ++round_;
    } else if (!napping()) {
      std::this_thread::yield();
      ++round_;
    } else {
      const auto nap = std::clamp(slept_ / 8, shortest_nap, longest_nap);
      if (for_ == For::event) {
        std::this_thread::sleep_for(nap);
      } else {
        static_cast<void>(std::binary_semaphore(0).try_acquire_for(nap));
      }
      slept_ += nap;
    }
  }

  /// Whether the next pause keeps the processor.
  [[nodiscard]] bool spinning() const { return round_ < spin_rounds; }

  /// Whether the next pause sleeps.
  [[nodiscard]] bool napping() const { return round_ >= spin_rounds + yield_rounds; }

  /// Tells the processor that this is a spin loop.
  static void relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

 private:
  static constexpr int spin_rounds = 6;
  static constexpr int yield_rounds = 32;
  static constexpr std::chrono::microseconds shortest_nap{50};
  static constexpr std::chrono::microseconds longest_nap{10'000};

  For for_ = For::event;
  int round_ = 0;
  std::chrono::microseconds slept_{0};
};

/// Returns once `done()` is true.
void back_off_until(auto done, Backoff::For what = Backoff::For::event) {
  if (done()) [[likely]]
    return;
  for (Backoff backoff(what); !done();) backoff.pause();
}

/// Returns whether `done()` came true within a few microseconds.
[[nodiscard]] bool spin_until(auto done) {
  for (Backoff backoff; backoff.spinning(); backoff.pause()) {
    if (done()) return true;
  }
  return false;
}

}  // namespace ringside
