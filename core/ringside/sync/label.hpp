#pragma once

#include <cstdint>
#include <type_traits>

namespace ringside {

/// Names a shared variable for whoever observes it. The Native policy ignores it.
struct Label {
  const char* name = "";
  std::uint64_t index = 0;
};

/// The type whose steps a structure runs: `Derived` if there is one, else the structure itself.
/// Deriving lets a program wrap or replace a single step at no cost to anyone else.
/// That is why a step may be given an argument that it has no use for itself.
template <class Derived, class Structure>
using MostDerived = std::conditional_t<std::is_void_v<Derived>, Structure, Derived>;

/// Data that different threads write is kept this far apart, so that they do not share a line.
inline constexpr std::size_t cache_line = 64;

}  // namespace ringside
