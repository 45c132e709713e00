#pragma once

#include "engine/search/search.hpp"

namespace ringside::engine {

/// A schedule that ends in the same kind of violation as `failing`, with as few steps and switches
/// as a local search finds. It heeds the options' stop token and instruments.
[[nodiscard]] Schedule shrink(const SubjectMaker& make, const Schedule& failing, ViolationKind kind,
                              const SearchOptions& options);

}  // namespace ringside::engine
