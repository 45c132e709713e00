#pragma once

#include <cstddef>
#include <cstdint>

namespace ringside {

/// Names a shared variable for whoever observes it. The Native policy ignores it.
struct Label {
  const char* name = "";
  std::uint64_t index = 0;
};

/// Data that different threads write is kept this far apart, so that they do not share a line.
inline constexpr std::size_t cache_line = 64;

}  // namespace ringside
