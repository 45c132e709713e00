#pragma once

#include <cstdint>
#include <vector>

#include "model/frame.hpp"

namespace ringside::core {

enum class EntryState : std::uint8_t { null, use, locked };

/// A sliding window as it stood. Its size does not grow with the window's.
/// A viewport counts entries, from `base`.
struct WindowPicture : Picture {
  struct Value {
    std::uint32_t version;  ///< 1 for an id's first value.
    bool pending;
    std::uint64_t id;  ///< That it was set for.
  };
  struct Entry {
    std::uint64_t id;
    EntryState state;
    std::uint64_t count;
    std::vector<Value> chain;  ///< Oldest first. A long chain has only its newest values here.
    ThreadId locked_by;
    std::vector<ThreadId> pinned_by;
  };
  /// One entry of a regular sample.
  struct Sample {
    EntryState state;
    bool pending;
  };

  int scheme = 1;
  std::uint64_t common_size = 0;
  std::uint64_t special_size = 0;
  std::uint64_t base = 0;  ///< `last_start` in scheme 2, and otherwise `start`.
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  std::vector<Entry> entries;
  /// Every `sample_stride`th entry from `base`, which in a small window is all of them.
  std::vector<Sample> samples;
  std::uint64_t sample_stride = 1;
  /// Each entry that a thread has locked or pinned, wherever it is.
  std::vector<std::uint64_t> held_ids;
};

}  // namespace ringside::core
