#include "structures/ring/record_index.hpp"

#include <algorithm>

namespace ringside::core {

namespace {

constexpr std::uint64_t most_records_drawn = 400;

}  // namespace

/// The records that overlap [begin, end), walking from the one at `at`, which is `message`.
std::vector<RingPicture::RecordSpan> RecordIndex::walk(const CircularBytes& bytes, Offset at,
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

Offset RecordIndex::past_gaps(Offset at) const {
  for (auto gap = gaps_.find(at); gap != gaps_.end(); gap = gaps_.find(at)) at = gap->second;
  return at;
}

void RecordIndex::mark(Offset at, std::uint64_t message, Offset head) {
  while (!marks_.empty() && marks_.front().at < head) marks_.pop_front();
  marks_.push_back({at, message});
}

/// Counts back from the first mark that is still in the ring.
RecordIndex::Mark RecordIndex::head_mark(const CircularBytes& bytes,
                                         const RingPicture& picture) const {
  const Offset head{picture.head};
  const Offset tail{picture.tail};
  const auto first = std::ranges::lower_bound(marks_, head, {}, &Mark::at);
  const Mark known = first == marks_.end() ? Mark{tail, picture.totals.written + 1} : *first;
  return {head, known.message - walk(bytes, head, 0, head, known.at, tail).size()};
}

void RecordIndex::draw(const CircularBytes& bytes, const Viewport& viewport,
                       RingPicture& picture) const {
  const Offset tail{picture.tail};
  const Mark oldest = head_mark(bytes, picture);
  picture.record_count = picture.totals.written + 1 - oldest.message;
  if (picture.record_count <= most_records_drawn) {
    picture.records = walk(bytes, oldest.at, oldest.message, oldest.at, tail, tail);
  }

  const std::uint64_t count = std::min(viewport.count, picture.used());
  const std::uint64_t last_first = picture.tail + 1 - count;
  const Offset begin{std::clamp(viewport.first.value_or(last_first), picture.head, last_first)};
  picture.detail_first = number(begin);
  for (std::uint64_t i = 0; i < count; ++i) picture.detail_bytes.push_back(bytes[begin + i]);

  const Mark nearest = marks_.empty() ? oldest : before_offset(begin);
  const Mark from = nearest.at >= oldest.at && nearest.at <= begin ? nearest : oldest;
  picture.detail_records = walk(bytes, from.at, from.message, begin, begin + count, tail);
}

}  // namespace ringside::core
