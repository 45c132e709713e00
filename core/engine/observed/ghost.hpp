/// How a check looks at shared state without taking a step.
#pragma once

#include <algorithm>
#include <atomic>

#include "engine/events/observer.hpp"

namespace ringside::engine {

/// A record that the checks keep. Using it is no step and orders nothing, but the search knows that
/// two steps which meet at it do not commute.
template <class T>
class Ghost {
 public:
  explicit Ghost(Label label, T initial = {}) : label_(label), value_(initial) {}

  [[nodiscard]] T get() const {
    if (watched()) report(Action::ghost_read, present());
    return present();
  }
  void set(T value) {
    if (watched()) report(Action::ghost_write, value);
    value_.store(value, std::memory_order_release);
  }
  T exchange(T value) {
    if (watched()) report(Action::ghost_read, present());
    if (watched()) report(Action::ghost_write, value);
    return value_.exchange(value, std::memory_order_acq_rel);
  }
  void add(T amount) {
    if (watched()) report(Action::ghost_write, present() + amount);
    value_.fetch_add(amount, std::memory_order_acq_rel);
  }
  void raise_to(T value) {
    if (watched()) report(Action::ghost_write, std::max(present(), value));
    for (T seen = present(); seen < value && !value_.compare_exchange_weak(seen, value);) {
    }
  }

 private:
  [[nodiscard]] T present() const { return value_.load(std::memory_order_acquire); }

  [[gnu::noinline]] void report(Action action, T after) const {
    observer().touch({.action = action,
                      .label = label_,
                      .extent = {this, 1},
                      .before = digest(present()),
                      .after = digest(after)});
  }

  Label label_;
  std::atomic<T> value_;
};

/// The value of one of a structure's atomics, with no step taken.
[[nodiscard]] auto peek(const auto& atomic) {
  if constexpr (requires { atomic.peek(); }) {
    return atomic.peek();
  } else {
    return atomic.load(std::memory_order_acquire);
  }
}

/// For records that are too large to be a Ghost: tells the search that a check of every state
/// depends on them, and that a step has changed them.
inline void looks_at(Label label) {
  if (watched()) observer().touch({.action = Action::ghost_read, .label = label});
}
inline void changes(Label label) {
  if (watched()) observer().touch({.action = Action::ghost_write, .label = label});
}

}  // namespace ringside::engine
