#include "haproxy/stream.hpp"

#include <bit>

namespace ringside::haproxy {

// Small enough to stay in the cache between being read and being printed.
constexpr std::size_t usual_piece = 256 << 10;
constexpr std::size_t most_landmarks = 4;
constexpr std::size_t landmark_bytes = 256;

Stream::Stream(const std::string& path, std::chrono::milliseconds patience)
    : file_(std::make_unique<RingFile>(path)),
      header_(file_->header()),
      buffer_(usual_piece),
      patience_(patience) {
  begin_at_head();
}

void Stream::begin_at_head() {
  vouched_ = cursor_ = Offset{header_.head};
  landmarks_.clear();
}

/// Since `header_` was read.
bool Stream::was_lapped(const Header& now) const {
  if (now.size != header_.size) return true;
  if (now.is_cut_short() && now.head == header_.head) return false;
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

bool Stream::keeps_up(const Sink& sink) {
  const Header now = file_->header();
  const bool lapped = was_lapped(now);
  header_ = now;
  if (lapped) begin_at_head();
  if (lapped && std::exchange(has_given_, false)) sink.missed();
  return !lapped;
}

/// The bytes from the cursor to the tail, with the counts at both.
std::uint64_t Stream::waiting() const {
  return header_.used - std::min(header_.used, header_.distance_to(number(cursor_)));
}

void Stream::drain(const Sink& sink) {
  keeps_up(sink);
  if (std::exchange(has_told_of_length_, header_.is_cut_short()) < header_.is_cut_short())
    sink.damaged(fault_of_length(header_));
  if (stopped_in_ == header_) return;
  stopped_in_.reset();
  Salvager salvager(*file_, patience_);
  // No more than was there at the start, so that a busy writer cannot keep us for ever.
  for (std::uint64_t left = header_.used; left > 0 && waiting() > 0;) {
    const Header seen = header_;
    const Offset from = cursor_;
    const std::uint64_t all = waiting();
    const auto count = seen.present_from(from, std::min<std::uint64_t>(all, buffer_.size()));
    file_->read(seen, from, count, CircularBytes(buffer_));
    if (!keeps_up(sink)) continue;
    if (count > 0) give_plain_records(seen, count, sink);
    if (cursor_ - from + 1 == all) return;
    if (cursor_ == from && !get_past_doubt(salvager, sink)) return;
    left -= std::min(left, cursor_ - from);
  }
}

void Stream::give_plain_records(const Header& seen, std::uint64_t count, const Sink& sink) {
  const CircularBytes bytes(buffer_);
  records_.clear();
  cursor_ = walk_plain_records(bytes, cursor_, cursor_ + (count - 1), vouched_,
                               [this](const Record& record) { records_.push_back(record); });
  std::uint64_t place = records_.empty() ? 0 : number(records_.front().at) % seen.size;
  for (const Record& record : records_) {
    sink.message(record, bytes[record.at], place);
    place += record.next - record.at;
    if (place >= seen.size) place -= seen.size;
  }
  for (const Record& record : std::span(records_).last(std::min(records_.size(), most_landmarks)))
    remember(record);
  has_given_ = true;
  readers_at_end_ = bytes[cursor_];
}

/// For a record that is large, or not plainly sound. Returns whether to go on.
bool Stream::get_past_doubt(Salvager& salvager, const Sink& sink) {
  using Kind = Salvager::Ruling::Kind;
  if (waiting() <= 1) return false;
  const Header seen = header_;
  const Salvager::Ruling ruling = salvager.rule_on(seen, cursor_, cursor_ + (waiting() - 1));
  if (!keeps_up(sink) || ruling.kind == Kind::changed) return true;
  if (ruling.kind == Kind::sound) {
    vouched_ = ruling.next;
    buffer_.resize(std::max(buffer_.size(), std::bit_ceil(ruling.next - cursor_ + 1)));
    return true;
  }
  sink.damaged(ruling.fault);
  cursor_ = ruling.next;
  if (ruling.kind == Kind::stop) stopped_in_ = seen;
  return ruling.kind == Kind::skip;
}

}  // namespace ringside::haproxy
