#pragma once

#include <cstddef>

#include "engine/search/execution.hpp"

namespace ringside::engine {

/// The search ends a run that comes to a state which it has seen. That is right only if a state's
/// digest leaves out nothing that matters: no variable that goes around the Sync policy, no field
/// of a struct, no result that was not noted, nothing that by_result() was wrong to forget.
///
/// For a subject in which the search found nothing wrong, this takes random runs. It throws
/// std::logic_error if one of them fails, or if one step from what seems one state leads to two.
void audit_states(const SubjectMaker& make, const Instruments& instruments = {},
                  std::size_t runs = 50, std::size_t steps = 10'000);

}  // namespace ringside::engine
