#pragma once

#include <cstdint>
#include <ringside/notify/types.hpp>
#include <string>
#include <vector>

#include "model/frame.hpp"

namespace ringside::core {

/// What the scenario's queue carries.
struct Announcement {
  std::uint64_t state = 0;   ///< The module's new state, or 0 for other news.
  std::uint64_t serial = 0;  ///< Its place in the order of pushes, from 1.
  ThreadId producer{};
};

/// A notify queue as it stood. Its size does not grow with the queue's.
/// A viewport counts events, from the front of the FIFO.
struct NotifyPicture : Picture {
  struct ListenerView {
    std::size_t index;  ///< As in a violation's place.
    std::string name;
    bool registered;
    bool destroyed;
    bool slow;
    ThreadId called_by;  ///< If a callback is running.
    std::uint64_t heard;
    std::vector<Announcement> latest;  ///< Oldest first.
  };

  Strategy strategy = Strategy::exit;
  std::uint64_t module_state = 0;
  std::uint64_t capacity = 0;
  NotifyTotals totals{};
  std::uint64_t waiting = 0;       ///< Events in the FIFO.
  std::vector<Announcement> fifo;  ///< The first few of them.
  std::uint64_t batch_left = 0;    ///< Events that the owner has taken and not finished.
  Announcement delivering;         ///< The first of those.
  ThreadId owner{};
  ThreadId holder{};
  ThreadId home{};
  std::vector<ListenerView> listeners;
};

}  // namespace ringside::core
