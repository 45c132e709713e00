/// The ways in which a thread's next step can go.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/events/observer.hpp"
#include "engine/memory/memory.hpp"
#include "engine/search/footprint.hpp"
#include "engine/search/move.hpp"

namespace ringside::engine {

struct Option {
  Move move;
  /// Stands for the store that it reads, whatever newer ones are made later.
  std::uint64_t source = 0;
};

/// Which options to list.
struct Breadth {
  std::uint32_t most_back = UINT32_MAX;  ///< Stores to go back.
  bool with_mere_delays = true;          ///< See retrying().
};

/// A thread that stands before a step.
struct Poised {
  Memory& memory;
  const Rules& rules;
  Choice thread;
  const Access& next;  ///< With the order that is in force.
  const Wait* wait;
  bool may_fail_spuriously;

  /// Adds those that the model allows, newest first, going back at most so many stores.
  /// A wait has those that make its condition true.
  void list(std::vector<Option>& options, std::uint32_t most_back) const;
  /// For a wait, that is all that its condition could look at now, whether it comes true or not.
  [[nodiscard]] Footprint footprint() const;
  [[nodiscard]] bool allows(const Departure& departure) const;
};

/// Settles the `nth` atomic access of a step as the departure has it. False if it is as on the
/// machine.
bool depart(const Memory& memory, const Departure& departure, std::size_t nth, Access& access);

}  // namespace ringside::engine
