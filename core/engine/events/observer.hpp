/// The far side of a probe. Each observed thread, real or fiber, has one Observer.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <ringside/sync/call.hpp>
#include <ringside/sync/loans.hpp>
#include <span>
#include <utility>

#include "engine/events/access.hpp"
#include "engine/events/fact.hpp"
#include "engine/events/violation.hpp"

namespace ringside::engine {

/// Unwinds a thread whose run is being thrown away. Only a wait or an exclusive lock throws it,
/// and no destructor does either, so it never passes through one.
struct Abandoned {};

/// What a thread is waiting for.
class Wait {
 public:
  /// Whether it could go on now. Changes nothing.
  [[nodiscard]] virtual bool ready() const = 0;
  /// Goes on if it can, for instance by taking the lock.
  virtual bool attempt() { return ready(); }
  [[nodiscard]] virtual bool can_doze() const { return false; }
  /// Sleeps until it is ready, or a short time has passed.
  virtual void doze() {}

 protected:
  ~Wait() = default;
};

struct HeldLock {
  const void* lock;
  const Label* label;
  bool shared;
};

class Observer {
 public:
  explicit Observer(ThreadId id) : id_(id) {}
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() { loans.end(); }

  /// A safepoint: the thread may be stopped here, and nowhere else.
  virtual void before(const Access& access) = 0;
  virtual void after(const Access& access) = 0;
  /// Settles an atomic access that is to go otherwise than on the machine: to an older store, or to
  /// a spurious failure. False leaves it to the machine.
  virtual bool divert(Access& /*access*/) { return false; }
  /// A step that may block. False if it timed out, or the run was abandoned.
  virtual bool wait(const Access& access, Wait& wait) = 0;
  /// An access that is no step of its own.
  virtual void touch(const Access& /*access*/) {}
  /// Takes the time of many steps over nothing, where time counts.
  virtual void dawdle() {}
  /// Says what an operation came to.
  virtual void note(Fact result) = 0;
  virtual void fail(Violation violation) = 0;
  /// Runs `action` as late as it can without following the thread's next step.
  virtual void at_next_step(const std::function<void()>& action) { action(); }

  [[nodiscard]] ThreadId id() const { return id_; }
  /// Read locks are granted, and other waits throw, so that the thread can unwind from any state.
  [[nodiscard]] bool abandoned() const { return abandoned_; }
  /// While a wait's condition runs, its loads are part of that one step.
  [[nodiscard]] bool in_condition() const { return in_condition_; }

  [[nodiscard]] bool holds(const void* lock) const {
    return std::ranges::contains(held(), lock, &HeldLock::lock);
  }
  [[nodiscard]] std::span<const HeldLock> held() const {
    return std::span(locks_).first(lock_count_);
  }
  void took(const void* lock, const Label& label, bool shared) {
    locks_.at(lock_count_++) = {lock, &label, shared};
  }
  void freed(const void* lock) {
    const HeldLock& last = locks_[--lock_count_];
    if (last.lock != lock) [[unlikely]]
      *std::ranges::find(locks_, lock, &HeldLock::lock) = last;
  }

  /// For the search: a digest of what the thread has learnt in its present operation.
  std::uint64_t learnt = 0;
  /// See Purpose.
  std::uint8_t purpose = 0;
  /// See retrying().
  bool retries = false;
  /// See Instruments.
  bool as_in_format_1 = false;
  /// Whether the steps so far could have happened in the order in which they were taken.
  bool has_one_clock = true;
  bool has_asked_for_one_clock = false;
  bool is_fiber = false;

  // What the library keeps for each thread. Fibers share a real thread, so it is kept here.
  detail::Call* innermost_call = nullptr;
  detail::LeasedLoans loans;

 protected:
  bool attempt(Wait& wait) {
    in_condition_ = true;
    const bool passed = wait.attempt();
    in_condition_ = false;
    return passed;
  }

  bool abandoned_ = false;
  bool in_condition_ = false;

 private:
  ThreadId id_;
  std::array<HeldLock, 8> locks_{};
  std::size_t lock_count_ = 0;
};

/// What probes look at. Another thread may set `watched`; all else is the thread's own.
struct ThreadState {
  std::atomic<bool> watched{false};
  Observer* observer = nullptr;
};
[[gnu::tls_model("local-exec")]] inline constinit thread_local ThreadState this_thread_state;

/// All that a probe costs at full speed.
[[nodiscard, gnu::always_inline]] inline bool watched() {
  return __builtin_expect(this_thread_state.watched.load(std::memory_order_relaxed), 0) != 0;
}

[[nodiscard]] inline Observer& observer() { return *this_thread_state.observer; }

/// Makes `observer` this thread's for a scope.
class Observing {
 public:
  explicit Observing(Observer& observer)
      : was_watched_(this_thread_state.watched.exchange(true, std::memory_order_relaxed)),
        previous_(std::exchange(this_thread_state.observer, &observer)) {}
  Observing(const Observing&) = delete;
  Observing& operator=(const Observing&) = delete;
  ~Observing() {
    this_thread_state.watched.store(was_watched_, std::memory_order_relaxed);
    this_thread_state.observer = previous_;
  }

 private:
  bool was_watched_;
  Observer* previous_;
};

/// For a scope in which this thread has a structure to itself: to build it, look at it or destroy
/// it, whatever locks the stopped threads hold.
class Alone final : public Observer {
 public:
  explicit Alone(std::function<void(const Access&)> on_touch = {})
      : Observer(caretaker), on_touch_(std::move(on_touch)) {
    abandoned_ = true;
  }

  void before(const Access& /*access*/) override {}
  void after(const Access& /*access*/) override {}
  bool wait(const Access& /*access*/, Wait& /*wait*/) override { return false; }
  void touch(const Access& access) override {
    if (on_touch_) on_touch_(access);
  }
  void note(Fact /*result*/) override {}
  void fail(Violation violation) override {
    if (!violation_) violation_ = std::move(violation);
  }

  [[nodiscard]] const Verdict& violation() const { return violation_; }

 private:
  std::function<void(const Access&)> on_touch_;
  Verdict violation_;
  Observing observing_{*this};
};

}  // namespace ringside::engine
