/// What a scenario's own code may tell the engine.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <source_location>
#include <string>
#include <utility>

#include "engine/observer.hpp"

namespace ringside::engine {

/// Reports an access that the caller is about to make, as a step of its own.
void step(const Access& access);

/// A step that is the scenario's and not the structure's, such as using a value.
inline void act(Label label, std::source_location where = std::source_location::current()) {
  if (watched()) step({.action = Action::act, .label = label, .where = where});
}

[[gnu::cold]] void tell(Tone tone, fmt::string_view format, fmt::format_args args);

/// An entry for the event list. At full speed it costs one branch, and is left out.
template <class... Args>
void note(Tone tone, fmt::format_string<const Args&...> format, const Args&... args) {
  if (watched()) tell(tone, format, fmt::make_format_args(args...));
}

/// Stops the run. It returns only once the run is abandoned, and what follows must be harmless.
template <class... Args>
[[gnu::cold, gnu::noinline]] void fail(const char* kind, std::optional<Label> place,
                                       fmt::format_string<const Args&...> format,
                                       const Args&... args) {
  observer().fail({kind, fmt::vformat(format, fmt::make_format_args(args...)), place});
}

/// For a check that must know what had happened when a step began. The search runs `action` with
/// that step; a real thread runs it now.
template <class Action>
void as_next_step_begins(Action action) {
  if (watched()) return observer().at_next_step(action);
  action();
}

/// Runs steps that leave nothing in the thread's own variables but their result. The search then
/// takes all the ways to that result for one.
template <class Steps>
[[gnu::always_inline]] inline auto by_result(Steps steps) {
  const std::uint64_t before = watched() ? observer().learnt : 0;
  if constexpr (std::is_void_v<decltype(steps())>) {
    steps();
    if (watched()) observer().learnt = digest(before);
  } else {
    const auto result = steps();
    if (watched()) observer().learnt = digest(before, result);
    return result;
  }
}

/// The same for the whole body of a loop, which the result `again` takes back to where it began.
template <class Steps, class Result>
[[gnu::always_inline]] inline Result by_result(Steps steps, Result again) {
  const std::uint64_t before = watched() ? observer().learnt : 0;
  const Result result = by_result(steps);
  if (result == again && watched()) observer().learnt = before;
  return result;
}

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

}  // namespace ringside::engine
