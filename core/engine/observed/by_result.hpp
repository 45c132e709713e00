/// Lets the search forget what a thread no longer knows, so that more runs come to the same state.
#pragma once

#include <type_traits>

#include "engine/events/observer.hpp"

namespace ringside::engine {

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

}  // namespace ringside::engine
