#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ringside::engine {

/// A thread, by its place in Subject::threads().
using Choice = std::size_t;
/// One bit for each Choice.
using ThreadSet = std::uint64_t;

[[nodiscard]] constexpr ThreadSet only(Choice thread) { return ThreadSet{1} << thread; }

/// How a step departs from what a machine with one memory would do.
struct Departure {
  /// For each atomic access in it, how many stores to go back from the newest. Only a wait has
  /// more than one. It never ends in 0.
  std::vector<std::uint32_t> back{};
  bool fails_spuriously = false;

  [[nodiscard]] bool is_stale() const { return !back.empty(); }
  explicit operator bool() const { return is_stale() || fails_spuriously; }
  bool operator==(const Departure&) const = default;
};

/// All that there is to choose about one step.
struct Move {
  Move(Choice who = 0, Departure how = {}) : thread(who), departure(std::move(how)) {}

  Choice thread;
  Departure departure;

  bool operator==(const Move&) const = default;
};
using Schedule = std::vector<Move>;

}  // namespace ringside::engine
