#pragma once

#include <cstdint>
#include <memory>

#include "model/frame.hpp"

namespace ringside::core {

struct LogPicture : Picture {
  enum class Leader : std::uint8_t { established, elected, refused };

  std::shared_ptr<const Picture> window;
  std::shared_ptr<const Picture> queue;
  std::shared_ptr<const Picture> ring;
  Leader leader = Leader::established;
  std::uint64_t term = 1;
};

}  // namespace ringside::core
