/// The Native policy's locks and parking, with probes, and with waits that the engine can end.
#pragma once

#include <chrono>
#include <ringside/sync.hpp>
#include <source_location>
#include <stop_token>
#include <utility>

#include "engine/events/observer.hpp"

namespace ringside::engine {

/// Blocks in a step that cannot time out.
inline void wait_or_unwind(const Access& access, Wait& wait) {
  if (!observer().wait(access, wait) && observer().id() != caretaker) throw Abandoned{};
}

/// `Lock` is native::SpinLock or native::SharedLock.
template <class Lock>
class ObservedLock {
  using Where = std::source_location;
  static constexpr bool can_share = requires(Lock lock) { lock.try_lock_shared(); };

 public:
  template <Action Take>
  class [[nodiscard]] Held {
   public:
    Held(ObservedLock& lock, Where where, std::uint8_t purpose = 0) : lock_(&lock), where_(where) {
      lock.take<Take>(where, purpose);
    }
    Held(const Held&) = delete;
    /// For one that has been unlocked.
    Held& operator=(Held&& other) noexcept {
      lock_ = std::exchange(other.lock_, nullptr);
      where_ = other.where_;
      return *this;
    }
    ~Held() {
      if (lock_ != nullptr) unlock(where_);
    }

    void unlock(Where where = Where::current()) {
      std::exchange(lock_, nullptr)->template give_up<Take>(where);
    }
    void release() { lock_ = nullptr; }
    explicit operator bool() const { return lock_ != nullptr; }

   private:
    ObservedLock* lock_;
    Where where_;
  };

  explicit ObservedLock(Label label) : label_(label) {}

  Held<Action::lock> exclusive(Where where = Where::current()) { return {*this, where}; }
  template <class Purpose>
    requires std::is_enum_v<Purpose>
  Held<Action::lock> exclusive(Purpose purpose, Where where = Where::current()) {
    return {*this, where, std::to_underlying(purpose)};
  }
  Held<Action::lock_shared> shared(Where where = Where::current()) { return {*this, where}; }
  // These wait even in a circle, which is then a deadlock.
  auto exclusive_unless_circular(Where where = Where::current()) { return exclusive(where); }
  auto shared_unless_circular(Where where = Where::current()) { return shared(where); }

  void lock(Where where = Where::current()) { take<Action::lock>(where); }
  bool lock_unless_circular(Where where = Where::current()) { return lock(where), true; }
  void unlock(Where where = Where::current()) { give_up<Action::lock>(where); }
  [[nodiscard]] bool held_here() const { return observer().holds(this); }

 private:
  template <Action Take>
  struct Turn final : Wait {
    explicit Turn(Lock& wanted) : lock(wanted) {}
    [[nodiscard]] bool ready() const override {
      if constexpr (Take == Action::lock_shared) return lock.is_shareable();
      return lock.is_free();
    }
    bool attempt() override { return (can_share || ready()) && try_take<Take>(lock); }
    Lock& lock;
  };

  template <Action Take>
  static bool try_take(Lock& lock) {
    if constexpr (Take == Action::lock_shared) return lock.try_lock_shared();
    return lock.try_lock();
  }

  template <Action Take>
  [[gnu::always_inline]] void take(Where where, std::uint8_t purpose = 0) {
    if (watched() || !try_take<Take>(lock_)) [[unlikely]]
      take_watched<Take>(where, purpose);
    observer().took(this, label_, Take == Action::lock_shared);
  }

  template <Action Take>
  [[gnu::noinline]] void take_watched(Where where, std::uint8_t purpose) {
    Turn<Take> turn(lock_);
    Access step = access(Take, where);
    step.purpose = purpose;
    const bool taken = observer().wait(step, turn);
    // An abandoned thread would go on into a section that another has left half done.
    // Read locks are granted, as destructors take them.
    if (!taken && Take == Action::lock && observer().id() != caretaker) throw Abandoned{};
  }

  template <Action Take>
  [[gnu::always_inline]] void give_up(Where where) {
    if (watched()) return give_up_watched<Take>(where);
    open<Take>();
    observer().freed(this);
  }

  template <Action Take>
  [[gnu::noinline]] void give_up_watched(Where where) {
    const Access step =
        access(Take == Action::lock ? Action::unlock : Action::unlock_shared, where);
    observer().before(step);
    if (!observer().abandoned()) open<Take>();
    observer().freed(this);
    observer().after(step);
  }

  template <Action Take>
  void open() {
    if constexpr (Take == Action::lock) lock_.unlock();
    if constexpr (Take == Action::lock_shared) lock_.unlock_shared();
  }

  [[nodiscard]] Access access(Action action, Where where) const {
    return {.action = action, .label = label_, .extent = {this, 1}, .where = where};
  }

  Lock lock_;
  Label label_;
};

/// A deadline's value is ignored, as clocks break replay: a sleep that has one times out only when
/// nothing else can run.
class ObservedParking {
 public:
  template <class Condition>
  bool sleep(Label label, Condition woken, Deadline deadline, const std::stop_token& stop,
             std::source_location where = std::source_location::current()) {
    Sleep<Condition> sleep(parking_, woken, stop);
    const Action action = deadline == no_deadline ? Action::wait : Action::sleep;
    const bool ended = observer().wait({.action = action, .label = label, .where = where}, sleep);
    if (observer().abandoned()) throw Abandoned{};
    return ended && !stop.stop_requested();
  }

  void wake() { parking_.wake(); }

 private:
  template <class Condition>
  struct Sleep final : Wait {
    Sleep(native::Parking& bed, Condition& condition, const std::stop_token& token)
        : parking(bed), woken(condition), stop(token) {}
    [[nodiscard]] bool ready() const override { return woken() || stop.stop_requested(); }
    [[nodiscard]] bool can_doze() const override { return true; }
    void doze() override {
      parking.sleep({}, woken, deadline_after(std::chrono::milliseconds(50)), stop);
    }
    native::Parking& parking;
    Condition& woken;
    const std::stop_token& stop;
  };

  native::Parking parking_;
};

}  // namespace ringside::engine
