/// The Sync policy: all that a structure may use to share memory between threads.
///
/// Each structure is a template on its policy, and nothing in it goes around the policy. Native,
/// the default, is the standard types and costs nothing. The Ringside program supplies another that
/// reports each access, which is how it watches, steps and searches this very code.
///
/// An operation calls its steps through `self`, an explicit object parameter, so that the program
/// can derive a type that wraps or replaces one step at no cost to anyone else. That is why a step
/// may be given an argument that it has no use for itself.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ringside/sync/backoff.hpp>
#include <ringside/sync/blocked.hpp>
#include <ringside/sync/call.hpp>
#include <ringside/sync/label.hpp>
#include <ringside/sync/loans.hpp>
#include <ringside/sync/locks.hpp>
#include <ringside/sync/parking.hpp>
#include <ringside/sync/prefetch.hpp>
#include <ringside/sync/storage.hpp>
#include <span>
#include <thread>

namespace ringside {

using Bytes = std::span<const std::byte>;

/// Bytes that may lie in two pieces, because they straddle the end of a buffer.
struct SplitBytes {
  Bytes first;
  Bytes second;

  [[nodiscard]] std::size_t size() const { return first.size() + second.size(); }
};

struct Native {
  template <class T>
  struct Atomic : std::atomic<T> {
    explicit Atomic(Label /*unused*/, T initial = {}) : std::atomic<T>(initial) {}
  };

  /// One byte of a plain buffer, used as an atomic.
  static std::atomic_ref<std::uint8_t> atomic_byte(Label /*unused*/, std::uint8_t& byte) {
    return std::atomic_ref(byte);
  }

  template <class T>
  using Plain = native::Plain<T>;
  template <class T>
  using Cell = native::Cell<T>;
  template <class T>
  using Pool = native::Pool<T>;
  using Tally = native::Tally;

  using SpinLock = native::SpinLock;
  using SharedLock = native::SharedLock;
  using Mutex = native::Mutex;
  using Parking = native::Parking;

  /// Keeps this thread's earlier stores ahead of its later loads.
  static void fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }

  /// `ThreadId{}` is nobody.
  using ThreadId = std::thread::id;
  static ThreadId this_thread() { return std::this_thread::get_id(); }

  // What a thread knows of itself, so that it never waits for itself.
  static detail::Call*& innermost_call() { return detail::innermost_call; }
  static detail::Loans& loans() { return detail::this_threads_loans(); }
  using Blocked = detail::Blocked;
  /// How long a handle that was moved may take to turn up in another thread.
  static constexpr std::chrono::milliseconds handover_time{1000};

  /// Waits for something that another thread is about to do. `done` only loads.
  static void wait_until(Label /*unused*/, auto done) { back_off_until(done); }

  /// These announce a plain access to bytes of a shared buffer.
  static void reads(Label /*unused*/, SplitBytes /*unused*/) {}
  static void writes(Label /*unused*/, SplitBytes /*unused*/) {}
};

}  // namespace ringside
