#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <ringside/ring/records.hpp>

#include "structures/ring/ring_picture.hpp"

namespace ringside::core {

/// Remembers where a record begins every few KiB, so that any part of a large ring can be drawn
/// without a walk from the head.
class RecordIndex {
 public:
  struct Mark {
    Offset at;
    std::uint64_t message;
  };

  /// Call it for each record, in order.
  void add(Offset at, std::uint64_t message, Offset head) {
    if (marks_.empty() || at - marks_.back().at >= spacing) [[unlikely]]
      mark(at, message, head);
  }

  /// For a damaged file, whose records do not follow on from one another here.
  void add_gap(Offset from, Offset to) { gaps_[from] = to; }
  /// Where the record that comes at or after this count begins.
  [[nodiscard]] Offset past_gaps(Offset at) const;

  /// The nearest known record at or before this one. At least one must have been added.
  [[nodiscard]] Mark before_offset(Offset offset) const { return before(offset, &Mark::at); }
  [[nodiscard]] Mark before_message(std::uint64_t message) const {
    return before(message, &Mark::message);
  }

  /// Fills in the picture's records and its bytes in view. It must already have its head, its tail
  /// and its total of messages written.
  void draw(const CircularBytes& bytes, const Viewport& viewport, RingPicture& picture) const;

 private:
  static constexpr std::uint64_t spacing = 2048;

  template <class Key>
  [[nodiscard]] Mark before(Key key, Key Mark::* member) const {
    const auto after = std::ranges::upper_bound(marks_, key, {}, member);
    return after == marks_.begin() ? *after : *std::prev(after);
  }

  void mark(Offset at, std::uint64_t message, Offset head);
  [[nodiscard]] Mark head_mark(const CircularBytes& bytes, const RingPicture& picture) const;

  [[nodiscard]] std::vector<RingPicture::RecordSpan> walk(const CircularBytes& bytes, Offset at,
                                                          std::uint64_t message, Offset begin,
                                                          Offset end, Offset tail) const;

  std::deque<Mark> marks_;
  std::map<Offset, Offset> gaps_;
};

}  // namespace ringside::core
