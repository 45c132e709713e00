/// The locks of the Native policy.
///
/// Explore cannot see inside them: it takes each lock and unlock as one step. ThreadSanitizer
/// checks their memory orders.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <ringside/sync/backoff.hpp>
#include <ringside/sync/blocked.hpp>
#include <ringside/sync/label.hpp>
#include <shared_mutex>
#include <thread>

namespace ringside::native {

/// For sections of a few instructions. Unlocking is one plain store.
class SpinLock {
 public:
  explicit SpinLock(Label /*unused*/ = {}) {}

  [[nodiscard]] std::unique_lock<SpinLock> exclusive() { return std::unique_lock(*this); }
  [[nodiscard]] std::unique_lock<SpinLock> exclusive(auto /*purpose*/) { return exclusive(); }

  [[nodiscard]] bool is_free() const { return !locked_.load(std::memory_order_relaxed); }
  // Acquire pairs with the release in unlock().
  [[nodiscard]] bool try_lock() { return !locked_.exchange(true, std::memory_order_acquire); }
  void lock() {
    if (!try_lock()) [[unlikely]]
      lock_contended();
  }
  void unlock() { locked_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void lock_contended() {
    back_off_until([this] { return is_free() && try_lock(); }, Backoff::For::lock);
  }

  std::atomic<bool> locked_{false};
};

/// A read-write lock. Readers give way to a waiting writer, but only for a moment: a stream of
/// readers does not starve the writer, and a writer that is stuck does not stop the readers.
class SharedLock {
 public:
  explicit SharedLock(Label /*unused*/ = {}) {}

  [[nodiscard]] std::unique_lock<SharedLock> exclusive() { return std::unique_lock(*this); }
  [[nodiscard]] std::shared_lock<SharedLock> shared() { return std::shared_lock(*this); }

  /// These hold nothing if the lock could never come, as its holder is this thread or waits for it.
  [[nodiscard]] std::unique_lock<SharedLock> exclusive_unless_circular() {
    std::unique_lock guard(*this, std::try_to_lock);
    if (!guard) [[unlikely]]
      contend(guard, &SharedLock::is_free);
    return guard;
  }
  [[nodiscard]] std::shared_lock<SharedLock> shared_unless_circular() {
    std::shared_lock guard(*this, std::try_to_lock);
    if (!guard) [[unlikely]]
      contend(guard, &SharedLock::is_shareable);
    return guard;
  }

  [[nodiscard]] bool is_free() const { return word_.load(std::memory_order_relaxed) <= wanted; }
  [[nodiscard]] bool is_shareable() const {
    return (word_.load(std::memory_order_relaxed) & writing) == 0;
  }

  /// A failure leaves word that a writer is waiting.
  [[nodiscard]] bool try_lock() {
    auto seen = word_.load(std::memory_order_relaxed);
    while (seen <= wanted) {
      // Acquire pairs with the release in either unlock.
      if (word_.compare_exchange_weak(seen, writing, std::memory_order_acquire)) return true;
    }
    if ((seen & (wanted | writing)) == 0) word_.fetch_or(wanted, std::memory_order_relaxed);
    return false;
  }
  void lock() {
    back_off_until([this] { return try_lock(); }, Backoff::For::lock);
  }
  void unlock() { word_.store(0, std::memory_order_release); }

  [[nodiscard]] bool try_lock_shared() {
    auto seen = word_.load(std::memory_order_relaxed);
    for (int turn = 0; turn < turns_given && (seen & wanted) != 0; ++turn) {
      std::this_thread::yield();
      seen = word_.load(std::memory_order_relaxed);
    }
    while ((seen & writing) == 0) {
      // Acquire pairs with the release in unlock().
      if (word_.compare_exchange_weak(seen, seen + reader, std::memory_order_acquire)) return true;
    }
    return false;
  }
  void lock_shared() {
    back_off_until([this] { return try_lock_shared(); }, Backoff::For::lock);
  }
  void unlock_shared() { word_.fetch_sub(reader, std::memory_order_release); }

 private:
  [[gnu::noinline]] void contend(auto& guard, bool (SharedLock::*is_open)() const) {
    while (!guard.try_lock()) {
      const detail::Blocked blocked(
          detail::InCircle::gives_way, [=, this] { return (this->*is_open)(); },
          detail::holder_of(this));
      back_off_until([&] { return blocked.is_over() || guard.try_lock(); }, Backoff::For::lock);
      if (guard) return;
      if (!blocked.in_circle()) continue;
      // Any other writer that waits will leave word again.
      word_.fetch_and(~wanted, std::memory_order_relaxed);
      return;
    }
  }

  static constexpr std::uint32_t wanted = 1;
  static constexpr std::uint32_t writing = 2;
  static constexpr std::uint32_t reader = 4;
  static constexpr int turns_given = 4;

  std::atomic<std::uint32_t> word_{0};
};

/// A sleeping lock, for sections that run the user's code. It knows who holds it.
class Mutex {
 public:
  explicit Mutex(Label /*unused*/ = {}) {}

  void lock() { take(detail::InCircle::insists); }
  /// Fails if the holder waits for this thread.
  [[nodiscard]] bool lock_unless_circular() { return take(detail::InCircle::gives_way); }
  void unlock() {
    holder_.store({}, std::memory_order_relaxed);
    mutex_.unlock();
  }
  /// Relaxed is enough: only this thread ever stores this thread's id.
  [[nodiscard]] bool held_here() const {
    return holder_.load(std::memory_order_relaxed) == std::this_thread::get_id();
  }

 private:
  bool take(detail::InCircle resolve) {
    if (!mutex_.try_lock() && !contend(resolve)) [[unlikely]]
      return false;
    holder_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    return true;
  }

  [[gnu::noinline]] bool contend(detail::InCircle resolve) {
    const auto holder = [this] { return holder_.load(std::memory_order_relaxed); };
    const auto is_free = [=] { return holder() == std::thread::id{}; };
    for (;; std::this_thread::yield()) {
      const detail::Blocked blocked(resolve, is_free,
                                    [=](const auto& other) { return other.thread() == holder(); });
      while (!blocked.is_over()) {
        if (mutex_.try_lock_until(std::chrono::system_clock::now() + look_interval)) return true;
      }
      if (blocked.in_circle()) return false;
      if (mutex_.try_lock()) return true;
    }
  }

  // How soon a sleeper learns that a later wait has closed a circle, and that it must give way.
  static constexpr std::chrono::milliseconds look_interval{50};

  std::timed_mutex mutex_;
  std::atomic<std::thread::id> holder_;
};

}  // namespace ringside::native
