#pragma once

#include <cstdint>
#include <map>
#include <ringside/counter/counter.hpp>

#include "model/frame.hpp"

namespace ringside::core {

struct CounterPicture : Picture {
  Method method = Method::cas;
  std::uint64_t count = 0;
  std::uint64_t finished = 0;              ///< Increments that have returned.
  std::map<ThreadId, std::uint64_t> seen;  ///< What each thread in mid-increment has read.
};

}  // namespace ringside::core
