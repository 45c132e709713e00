#pragma once

#include <string_view>
#include <vector>

#include "model/structure.hpp"

namespace ringside::core {

/// Every structure that the program has. This folder's CMakeLists.txt lists them.
[[nodiscard]] const std::vector<Structure>& structures();

[[nodiscard]] const Structure& structure_named(std::string_view name);

}  // namespace ringside::core
