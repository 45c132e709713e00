/// What a scenario's own code may tell the engine.
#pragma once

#include <format>
#include <optional>
#include <source_location>
#include <type_traits>

#include "engine/events/observer.hpp"

namespace ringside::engine {

/// Reports an access that the caller is about to make, as a step of its own.
[[gnu::noinline]] inline void step(const Access& access) {
  observer().before(access);
  observer().after(access);
}

/// A step that is the scenario's and not the structure's, such as using a value.
inline void act(Label label, std::source_location where = std::source_location::current()) {
  if (watched()) step({.action = Action::act, .label = label, .where = where});
}

/// For a scope: marks the thread's atomic steps with a value of the structure's own enum.
class Purpose {
 public:
  explicit Purpose(auto purpose)
      : outer_(std::exchange(observer().purpose, std::to_underlying(purpose))) {}
  Purpose(const Purpose&) = delete;
  Purpose& operator=(const Purpose&) = delete;
  ~Purpose() { observer().purpose = outer_; }

 private:
  std::uint8_t outer_;
};

/// Stops the run. It returns only once the run is abandoned, and what follows must be harmless.
template <class... Args>
[[gnu::cold, gnu::noinline]] void fail(ViolationKind kind, std::optional<Label> place,
                                       std::format_string<const Args&...> format,
                                       const Args&... args) {
  observer().fail({kind, std::vformat(format.get(), std::make_format_args(args...)), place});
}

/// Whether to leave out a step that the library has gained since format 1.
[[nodiscard]] inline bool as_in_format_1() { return watched() && observer().as_in_format_1; }

/// Whether a check may take "earlier in this run" to mean "earlier in time". Once a load has been
/// stale, only happens-before orders two threads.
[[nodiscard]] inline bool has_one_clock() {
  if (!watched()) return true;
  observer().has_asked_for_one_clock = true;
  return observer().has_one_clock;
}

/// For a check that must know what had happened when a step began. The search runs `action` with
/// that step; a real thread runs it now.
void as_next_step_begins(auto action) {
  if (watched()) return observer().at_next_step(action);
  action();
}

/// The same for a check that needs one clock. Without one, `action` is not run.
void by_the_clock(auto action) {
  if (has_one_clock()) as_next_step_begins(action);
}

/// Runs steps that leave nothing in the thread's own variables but their result. The search then
/// forgets the way to that result, so that more runs come to the same state.
[[gnu::always_inline]] inline auto by_result(auto steps) {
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

/// The same for a loop that tries a weak compare-exchange until it gets a true answer. A spurious
/// failure there comes to no more than a delay, so the search leaves it out. The audit does not.
[[gnu::always_inline]] inline auto retrying(auto steps) {
  struct Scope {
    bool outer = watched() && std::exchange(observer().retries, true);
    ~Scope() {
      if (watched()) observer().retries = outer;
    }
  } const scope;
  return by_result(steps);
}

/// The same for the whole body of a loop, which the result `again` takes back to where it began.
template <class Steps, class Result>
[[gnu::always_inline]] inline Result by_result(Steps steps, Result again) {
  const std::uint64_t before = watched() ? observer().learnt : 0;
  const Result result = by_result(steps);
  if (result == again && watched()) observer().learnt = before;
  return result;
}

}  // namespace ringside::engine
