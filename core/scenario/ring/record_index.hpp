#pragma once

#include <cstdint>
#include <deque>
#include <ringside/ring/records.hpp>

#include "scenario/ring/ring_picture.hpp"

namespace ringside::scenario {

/// Remembers where a record begins every few KiB, so that any part of a large ring can be drawn
/// without a walk from the head.
class RecordIndex {
 public:
  /// Call it for each record, in order.
  void add(Offset at, std::uint64_t message, Offset head) {
    if (marks_.empty() || at - marks_.back().at >= spacing) [[unlikely]]
      mark(at, message, head);
  }

  /// Fills in the picture's records and its bytes in view. It must already have its head, its tail
  /// and its total of messages written.
  void draw(const CircularBytes& bytes, const Viewport& viewport, RingPicture& picture) const;

 private:
  struct Mark {
    Offset at;
    std::uint64_t message;
  };
  static constexpr std::uint64_t spacing = 2048;

  void mark(Offset at, std::uint64_t message, Offset head);
  [[nodiscard]] Mark head_mark(const CircularBytes& bytes, const RingPicture& picture) const;

  std::deque<Mark> marks_;
};

}  // namespace ringside::scenario
