#include "haproxy/stream.hpp"

#include <bit>

#include "scenario/bad_input.hpp"

namespace ringside::haproxy {

namespace {

// Small enough to stay in the cache between being read and being printed.
constexpr std::size_t usual_piece = 256 << 10;
constexpr std::size_t most_landmarks = 4;
constexpr std::size_t landmark_bytes = 256;

}  // namespace

Stream::Stream(const std::string& path)
    : file_(std::make_unique<RingFile>(path)), header_(file_->header()), buffer_(usual_piece) {
  begin_at_head();
}

void Stream::begin_at_head() {
  cursor_ = Offset{header_.head};
  landmarks_.clear();
}

/// Since `header_` was read.
bool Stream::was_lapped(const Header& now) const {
  if (now.size != header_.size) return true;
  const std::uint64_t kept_before_us = now.distance_to(number(cursor_));
  bool any_kept = false;
  for (const Landmark& landmark : landmarks_) {
    if (cursor_ - landmark.at > kept_before_us) continue;
    std::vector<std::uint8_t> present(std::bit_ceil(landmark.bytes.size()));
    const CircularBytes bytes(present);
    file_->read(now, landmark.at, landmark.bytes.size(), bytes);
    if (Record{{}, {}, bytes.slice(landmark.at, landmark.bytes.size())}.text() != landmark.bytes)
      return true;
    any_kept = true;
  }
  if (now.head == header_.head) return false;
  // While generation 1 evicts, its newest bytes seem for a moment to be gone.
  const bool may_be_evicting = now.generation == 1 && now.locked;
  return !any_kept || (kept_before_us >= now.used && !may_be_evicting);
}

void Stream::remember(const Record& record) {
  // Its length and the start of its payload. Reader counts change, so they are left out.
  const CircularBytes bytes(buffer_);
  const Offset first = record.at + 1;
  landmarks_.push_back(
      {first,
       Record{
           {}, {}, bytes.slice(first, std::min<std::uint64_t>(record.next - first, landmark_bytes))}
           .text()});
  if (landmarks_.size() > most_landmarks) landmarks_.erase(landmarks_.begin());
}

void Stream::drain(const Sink& sink) {
  const auto keeps_up = [&] {
    const Header now = file_->header();
    const bool lapped = was_lapped(now);
    header_ = now;
    if (lapped) begin_at_head();
    if (lapped && std::exchange(has_given_, false)) sink.missed();
    return !lapped;
  };
  keeps_up();
  damage_.clear();
  // No more than was there at the start, so that a busy writer cannot keep us for ever.
  for (std::uint64_t left = header_.used; left > 0;) {
    const Header seen = header_;
    const std::uint64_t waiting =
        seen.used - std::min(seen.used, seen.distance_to(number(cursor_)));
    if (waiting == 0) return;
    const CircularBytes bytes(buffer_);
    const std::uint64_t count = std::min<std::uint64_t>(waiting, bytes.capacity());
    file_->read(seen, cursor_, count, bytes);
    if (!keeps_up()) continue;

    const Offset from = cursor_;
    records_.clear();
    cursor_ = walk_records(seen, bytes, from, from + (count - 1),
                           [this](const Record& record) { records_.push_back(record); });
    for (const Record& record : records_) sink.message(record, bytes[record.at]);
    for (const Record& record : std::span(records_).last(std::min(records_.size(), most_landmarks)))
      remember(record);
    has_given_ = true;
    readers_at_end_ = bytes[cursor_];
    left -= std::min(left, cursor_ - from);
    if (count == waiting || (seen.generation == 2 && readers_at_end_ == 255)) {
      if (cursor_ - from + 1 < waiting && seen == header_)
        damage_ = damage_at(seen, cursor_, readers_at_end_);
      return;
    }
    if (cursor_ == from) buffer_.resize(buffer_.size() * 2);  // for one large message
  }
}

bool Stream::follow(const Sink& sink) {
  std::optional<Stream> successor;
  try {
    if (file_->was_replaced()) successor.emplace(file_->path());
  } catch (const scenario::BadInput&) {  // NOLINT(bugprone-empty-catch): it is being set up.
  }
  try {
    drain(sink);
  } catch (const scenario::BadInput&) {  // NOLINT(bugprone-empty-catch): it may be reused.
  }
  // A mere check of the configuration leaves an empty file, while the old one is still written.
  if (!successor || successor->header_.used == 1) return false;
  *this = std::move(*successor);
  return true;
}

}  // namespace ringside::haproxy
