#pragma once

#include <cstddef>
#include <string>

namespace ringside::scenario {

/// Throws BadInput if it cannot be read, or is longer than `limit`.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t limit);

}  // namespace ringside::scenario
