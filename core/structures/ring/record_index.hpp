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
  [[nodiscard]] Offset past_gaps(Offset at) const {
    for (auto gap = gaps_.find(at); gap != gaps_.end(); gap = gaps_.find(at)) at = gap->second;
    return at;
  }

  /// The nearest known record at or before this one. At least one must have been added.
  [[nodiscard]] Mark before_offset(Offset offset) const { return before(offset, &Mark::at); }
  [[nodiscard]] Mark before_message(std::uint64_t message) const {
    return before(message, &Mark::message);
  }

  /// Fills in the picture's records and its bytes in view. It must already have its head, its tail
  /// and its total of messages written.
  void draw(const CircularBytes& bytes, const Viewport& viewport, RingPicture& picture) const {
    const Offset tail{picture.tail};
    const Mark oldest = head_mark(bytes, picture);
    picture.record_count = picture.totals.written + 1 - oldest.message;
    if (picture.record_count <= most_records_drawn)
      picture.records = walk(bytes, oldest.at, oldest.message, oldest.at, tail, tail);

    const std::uint64_t count = std::min(viewport.count, picture.used());
    const std::uint64_t last_first = picture.tail + 1 - count;
    const Offset begin{std::clamp(viewport.first.value_or(last_first), picture.head, last_first)};
    picture.detail_first = number(begin);
    for (std::uint64_t i = 0; i < count; ++i) picture.detail_bytes.push_back(bytes[begin + i]);

    const Mark nearest = marks_.empty() ? oldest : before_offset(begin);
    const Mark from = nearest.at >= oldest.at && nearest.at <= begin ? nearest : oldest;
    picture.detail_records = walk(bytes, from.at, from.message, begin, begin + count, tail);
  }

 private:
  static constexpr std::uint64_t spacing = 2048;
  static constexpr std::uint64_t most_records_drawn = 400;

  template <class Key>
  [[nodiscard]] Mark before(Key key, Key Mark::* member) const {
    const auto after = std::ranges::upper_bound(marks_, key, {}, member);
    return after == marks_.begin() ? *after : *std::prev(after);
  }

  void mark(Offset at, std::uint64_t message, Offset head) {
    while (!marks_.empty() && marks_.front().at < head) marks_.pop_front();
    marks_.push_back({at, message});
  }

  /// Counts back from the first mark that is still in the ring.
  [[nodiscard]] Mark head_mark(const CircularBytes& bytes, const RingPicture& picture) const {
    const Offset head{picture.head};
    const Offset tail{picture.tail};
    const auto first = std::ranges::lower_bound(marks_, head, {}, &Mark::at);
    const Mark known = first == marks_.end() ? Mark{tail, picture.totals.written + 1} : *first;
    return {head, known.message - walk(bytes, head, 0, head, known.at, tail).size()};
  }

  /// The records that overlap [begin, end), walking from the one at `at`, which is `message`.
  [[nodiscard]] std::vector<RingPicture::RecordSpan> walk(const CircularBytes& bytes, Offset at,
                                                          std::uint64_t message, Offset begin,
                                                          Offset end, Offset tail) const {
    std::vector<RingPicture::RecordSpan> spans;
    for (; (at = past_gaps(at)) < end; ++message) {
      const auto record = record_at(bytes, at, tail);
      if (!record) break;
      const std::uint64_t payload = record->payload.size();
      if (record->next > begin) {
        spans.push_back({number(at), record->next - at - 1 - payload, payload, message});
      }
      at = record->next;
    }
    return spans;
  }

  std::deque<Mark> marks_;
  std::map<Offset, Offset> gaps_;
};

}  // namespace ringside::core
