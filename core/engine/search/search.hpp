#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>

#include "engine/search/execution.hpp"

namespace ringside::engine {

/// A run longer than this is given up, and the search is then incomplete.
inline constexpr std::size_t longest_run = 200'000;

/// For another thread to look at meanwhile.
struct SearchProgress {
  std::atomic<std::uint64_t> executions = 0;
  std::atomic<double> share_done = 0;         ///< A rough guess, which can fall.
  std::atomic<bool> has_a_violation = false;  ///< For whoever sees the runs to set.
};

/// Gives the moves of a run, if they are wanted.
using ScheduleSource = std::function<Schedule()>;

struct SearchOptions {
  /// Without it, every interleaving is run with every choice of store.
  bool reduce = true;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::stop_token stop{};
  Instruments instruments{};
  std::size_t jobs = 1;  ///< How many threads search.
  SearchProgress* progress = nullptr;
  /// Sees each run that reaches its end, or a state that has been searched, one at a time.
  /// Returns whether to go on.
  std::function<bool(Execution&, const ScheduleSource&)> on_run{};
};

struct SearchEnd {
  bool exhausted = false;  ///< Every execution was covered.
  bool met_step_limit = false;
  std::uint64_t executions = 0;
};

/// Runs the subject under one schedule for each execution that its memory model allows, by dynamic
/// partial-order reduction with source sets and sleep sets. A run ends when it comes to a state
/// that has been searched.
SearchEnd search(const SubjectMaker& make, const SearchOptions& options);

/// The same execution, with its steps in an order that needs few stale loads.
[[nodiscard]] Schedule freshen(const SubjectMaker& make, const Schedule& schedule,
                               const Instruments& instruments);

/// A schedule that ends in the same kind of violation as `failing`, with as few stale loads, steps
/// and switches as a local search finds. It heeds the options' stop token and instruments.
[[nodiscard]] Schedule shrink(const SubjectMaker& make, const Schedule& failing, ViolationKind kind,
                              const SearchOptions& options);

/// The search ends a run that comes to a state which it has seen. That is right only if a state's
/// digest leaves out nothing that matters: no variable that goes around the Sync policy, no field
/// of a struct, no result that was not noted, nothing that by_result() was wrong to forget.
///
/// This takes random runs, and throws std::logic_error if one step from what seems one state leads
/// to two. It returns the failure of one of them, if any fails.
Verdict audit_states(const SubjectMaker& make, const Instruments& instruments = {},
                     std::size_t runs = 50, std::size_t steps = 10'000);

}  // namespace ringside::engine
