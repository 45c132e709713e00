/// How a check looks at shared state without taking a step.
#pragma once

#include <algorithm>
#include <atomic>

#include "engine/observer.hpp"

namespace ringside::engine {

/// A record that the checks keep. Using it is no step and orders nothing, but the search knows that
/// two steps which meet at it do not commute.
template <class T>
class Ghost {
 public:
  explicit Ghost(Label label, T initial = {}) : label_(label), value_(initial) {}

  [[nodiscard]] T get() const {
    if (watched()) report(Action::ghost_read, peek());
    return peek();
  }
  /// For pictures, and for checks that need no particular order.
  [[nodiscard]] T peek() const { return value_.load(std::memory_order_acquire); }
  void set(T value) {
    if (watched()) report(Action::ghost_write, value);
    value_.store(value, std::memory_order_release);
  }
  /// What it returns may be used only until the next step.
  T exchange(T value) {
    if (watched()) report(Action::ghost_write, value);
    return value_.exchange(value, std::memory_order_acq_rel);
  }
  void add(T amount) {
    if (watched()) report(Action::ghost_write, peek() + amount);
    value_.fetch_add(amount, std::memory_order_acq_rel);
  }
  void raise_to(T value) {
    if (watched()) report(Action::ghost_write, std::max(peek(), value));
    for (T seen = peek(); seen < value && !value_.compare_exchange_weak(seen, value);) {
    }
  }

 private:
  [[gnu::noinline]] void report(Action action, T after) const {
    observer().touch(
        {.action = action, .label = label_, .before = digest(peek()), .after = digest(after)});
  }

  Label label_;
  std::atomic<T> value_;
};

/// The value of one of a structure's atomics, with no step taken.
template <class Atomic>
[[nodiscard]] auto peek(const Atomic& atomic) {
  if constexpr (requires { atomic.peek(); }) {
    return atomic.peek();
  } else {
    return atomic.load(std::memory_order_acquire);
  }
}

/// Tells the search that a check has peeked at this variable, and will remember what it saw.
inline void looks_at(Label label, std::uint64_t value) {
  if (watched()) observer().touch({.action = Action::ghost_read, .label = label, .before = value});
}

}  // namespace ringside::engine
