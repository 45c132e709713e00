/// Dynamic partial-order reduction: finds the earlier steps that a step races with, and has the
/// search try each such pair the other way round.
#pragma once

#include <cstdint>
#include <span>

#include "engine/search/tree.hpp"

namespace ringside::engine {

enum class Reversal : std::uint8_t {
  none,
  exact,
  from_afar,  ///< Steps that we do not know may come between the path's end and this one.
};

/// A step that comes after a path.
struct Latecomer {
  Choice thread;
  const Footprint& footprint;
  Reversal reversal;
  std::span<const std::uint32_t> sources{};  ///< The steps whose stores it reads.
};

/// `path` begins at the root. Returns all that leads to the step.
VectorClock reverse_races(Tree& tree, std::span<Node* const> path, const Latecomer& step);

}  // namespace ringside::engine
