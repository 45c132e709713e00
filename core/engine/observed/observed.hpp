/// The Sync policy that calls a probe at each shared-memory operation.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <ringside/sync.hpp>
#include <source_location>

#include "engine/observed/observed_atomic.hpp"
#include "engine/observed/observed_locks.hpp"
#include "engine/observed/observed_pool.hpp"
#include "engine/observed/observed_storage.hpp"

namespace ringside::engine {

struct Observed {
  using Where = std::source_location;

  template <class T>
  using Atomic = ObservedAtomic<T>;

  static auto atomic_byte(Label label, std::uint8_t& byte) {
    return ObservedAtomic<std::uint8_t, std::atomic_ref<std::uint8_t>>(label, byte);
  }

  template <class T>
  using Plain = ObservedPlain<T>;
  template <class T>
  using Cell = ObservedCell<T>;
  template <class T>
  using Pool = ObservedPool<T>;
  using Tally = native::Tally;

  using SpinLock = ObservedLock<native::SpinLock>;
  using SharedLock = ObservedLock<native::SharedLock>;
  using Mutex = SpinLock;
  using Parking = ObservedParking;

  /// An event, but no step of its own: no other thread can tell when it is passed.
  static void fence(Where where = Where::current()) {
    Native::fence();
    if (watched()) report_fence(where);
  }

  using ThreadId = engine::ThreadId;
  static ThreadId this_thread() { return observer().id(); }

  static detail::Call*& innermost_call() { return observer().innermost_call; }
  static detail::Loans& loans() {
    detail::LeasedLoans& lease = observer().loans;
    return lease.get() != nullptr ? *lease.get() : lease.begin();
  }
  /// Clocks break replay, and no script hands a handle over.
  static constexpr std::chrono::milliseconds handover_time{0};

  /// No wait gives way here, so a circle of waits is found and shown as the deadlock that it is.
  /// The library's own need two structures, or a rule that calls back in.
  struct Blocked {
    Blocked(detail::InCircle /*resolve*/, auto /*done*/, auto /*is_blocker*/) {}
    [[nodiscard]] static bool in_circle() { return false; }
    [[nodiscard]] static bool is_over() { return false; }
    [[nodiscard]] static std::stop_token token() { return {}; }
  };

  static void wait_until(Label label, auto done, Where where = Where::current()) {
    if (!watched() && done()) return;
    await({.action = Action::wait, .label = label, .where = where}, done);
  }

  static void reads(Label label, SplitBytes bytes, Where where = Where::current()) {
    if (watched()) touches(Action::read, label, bytes, where);
  }
  static void writes(Label label, SplitBytes bytes, Where where = Where::current()) {
    if (watched()) touches(Action::write, label, bytes, where);
  }

 private:
  [[gnu::cold, gnu::noinline]] static void report_fence(Where where) {
    observer().touch({Action::fence, {"fence"}, {}, where, std::memory_order_seq_cst});
  }

  template <class Condition>
  static void await(const Access& access, Condition& done) {
    struct Until final : Wait {
      explicit Until(Condition& condition) : done(condition) {}
      [[nodiscard]] bool ready() const override { return done(); }
      Condition& done;
    } until(done);
    wait_or_unwind(access, until);
  }

  [[gnu::cold, gnu::noinline]] static void touches(Action action, Label label, SplitBytes bytes,
                                                   Where where) {
    Access access{action, label, {bytes.first.data(), bytes.first.size()}, where};
    access.operand = bytes.size();
    access.wrapped = {bytes.second.data(), bytes.second.size()};
    step(access);
  }
};

}  // namespace ringside::engine
