#include "haproxy/snapshot.hpp"

#include <cstdlib>
#include <format>

#include "model/bad_input.hpp"
#include "model/wording.hpp"

namespace ringside::haproxy {

using core::counted;

constexpr int most_copies = 20;
// HAProxy allows 255 readers. Only a damaged file has more barriers.
constexpr std::size_t most_barriers = 256;

Snapshot::Snapshot(const RingFile& file, const Snapshot* earlier,
                   std::chrono::milliseconds patience)
    : path_(file.path()),
      header_(file.header()),
      // Zeroed, so that what a file has lost is drawn as nothing. Untouched pages cost no memory.
      storage_(static_cast<std::uint8_t*>(std::calloc(header_.size, 1)), &std::free),
      bytes_({storage_.get(), storage_ ? header_.size : 0}) {
  if (!storage_) throw core::BadInput(path_, "there is not enough memory for so large a ring");
  copy_from(file);
  if (earlier != nullptr) number_after(*earlier);
  end_ = first_;
  index_records(Salvager(file, patience));
}

void Snapshot::index_records(Salvager salvager) {
  using Kind = Salvager::Ruling::Kind;
  const auto add = [this](const Record& record) {
    note_readers(record.at);
    index_.add(record.at, end_++, head_);
  };
  Damage damage;
  damage.add(fault_of_length(header_));
  Offset at = head_;
  for (Offset vouched = at; at < tail_;) {
    const std::uint64_t count = header_.present_from(at, tail_ - at + 1);
    if (count > 0) at = walk_plain_records(bytes_, at, at + (count - 1), vouched, add);
    if (at == tail_) break;
    const Salvager::Ruling ruling = salvager.rule_on(header_, at, tail_);
    damage.add(ruling.fault);
    if (ruling.kind == Kind::skip) {
      index_.add_gap(at, ruling.next);
      at = ruling.next;
    } else if (ruling.kind == Kind::sound && ruling.next > vouched) {
      vouched = ruling.next;
    } else {
      in_mid_write_ = ruling.kind != Kind::stop;  // The file is no longer as it was copied.
      tail_ = at;
    }
  }
  if (header_.present_from(tail_, 1) > 0) note_readers(tail_);
  damage_ = damage.text();
}

void Snapshot::note_readers(Offset at) {
  const std::uint8_t count = bytes_[at];
  const bool is_mark = header_.generation == 2 && count == 255;
  if (count == 0 || is_mark || barriers_.size() == most_barriers) return;
  if (barriers_.empty()) first_held_ = end_;
  barriers_.push_back({number(at), count, {}});
  readers_ += count;
}

/// Records that were evicted during the copy may be torn, so it begins at the head as it is after.
void Snapshot::copy_from(const RingFile& file) {
  for (int copies = 1;; ++copies) {
    head_ = Offset{header_.head};
    tail_ = head_ + (header_.used - 1);
    file.read(header_, head_, header_.used, bytes_);
    const Header after = file.header();
    if (after.size != header_.size)
      throw core::BadInput(path_, "the ring changed its size while it was being read");
    if (after.head == header_.head) return;
    // A small ring could have been lapped meanwhile, and is quick to copy again.
    const std::uint64_t evicted = std::min(header_.distance_to(after.head), header_.used - 1);
    if (copies == most_copies || header_.size > (8 << 20)) {
      head_ = head_ + evicted;
      return;
    }
    header_ = after;
  }
}

void Snapshot::number_after(const Snapshot& earlier) {
  first_ = earlier.end_;
  if (earlier.header_.size != header_.size) return;
  // Offsets go on growing from one snapshot to the next, as they do in our own ring.
  const Offset head =
      earlier.head_ +
      (bytes_.index(head_) + header_.size - bytes_.index(earlier.head_)) % header_.size;
  tail_ = head + (tail_ - head_);
  head_ = head;
  if (head == earlier.tail_) return;
  if (head == earlier.head_ && earlier.index_.past_gaps(head) != head) {
    first_ = earlier.first_;
    return;
  }
  missed_some_ = true;
  if (head > earlier.tail_ || earlier.first_ == earlier.end_) return;
  const std::uint64_t number = earlier.message_at(head);
  const Record before = earlier.message(number);
  const auto now = record_at(bytes_, head, tail_);
  missed_some_ = before.at != head || (now && now->text() != before.text());
  if (!missed_some_) first_ = number;
}

Record Snapshot::message(std::uint64_t number) const {
  auto [at, found] = index_.before_message(number);
  for (;; ++found) {
    const Record record = record_from(at).value_or(Record{tail_, tail_, {}});
    if (found >= number) return record;
    at = record.next;
  }
}

std::uint64_t Snapshot::message_at(Offset offset) const {
  auto [at, number] = index_.before_offset(offset);
  for (auto record = record_from(at); record && record->next <= offset && number + 1 < end_;
       ++number) {
    record = record_from(record->next);
  }
  return number;
}

std::optional<std::uint64_t> Snapshot::find(std::string_view text, std::uint64_t from) const {
  if (first_ == end_) return std::nullopt;
  std::uint64_t number = from >= first_ && from < end_ ? from : first_;
  Offset at = message(number).at;
  for (std::uint64_t tried = 0; tried < end_ - first_; ++tried) {
    const auto record = record_from(at);
    if (!record) break;
    const auto [piece, wrapped] = record->payload;
    const std::string_view whole(reinterpret_cast<const char*>(piece.data()), piece.size());
    if ((wrapped.empty() ? whole.find(text) : record->text().find(text)) != std::string_view::npos)
      return number;
    at = ++number == end_ ? head_ : record->next;
    if (number == end_) number = first_;
  }
  return std::nullopt;
}

std::string Snapshot::summary() const {
  const std::uint64_t used = tail_ - head_ + 1;
  std::string text = std::format("{}: {} in {} of {} bytes. ", header_.layout(),
                                 counted(end_ - first_, "message"), used, header_.size);
  if (barriers_.empty()) {
    text += "No reader is attached, so nothing is held back.";
  } else if (const auto& oldest = barriers_.front(); oldest.at == number(tail_)) {
    text += std::format("{} at the tail, with nothing left to read.", counted(readers_, "reader"));
  } else {
    text +=
        std::format("{} at {}, holding back {}", counted(oldest.count, "reader"),
                    oldest.at == number(head_) ? "the head" : std::format("offset {}", oldest.at),
                    counted(end_ - first_held_, "message"));
    text += oldest.at == number(head_)
                ? std::format(": whatever does not fit in the {} bytes that are free is dropped.",
                              header_.size - used)
                : ".";
  }
  if (in_mid_write_) text += " A message was being written, and is left out.";
  return damage_.empty() ? text : std::format("{} The file is damaged: {}.", text, damage_);
}

core::Frame Snapshot::frame(const core::Viewport& viewport,
                            std::optional<std::uint64_t> selected) const {
  auto picture = std::make_shared<core::RingPicture>();
  picture->file_layout = header_.layout();
  picture->capacity = header_.size;
  picture->head = number(head_);
  picture->tail = number(tail_);
  picture->totals.written = end_ - 1;
  picture->barriers = barriers_;
  index_.draw(bytes_, viewport, *picture);
  core::Frame frame;
  if (selected && *selected >= first_ && *selected < end_) {
    const Record record = message(*selected);
    picture->selected = {number(record.at), record.next - record.at};
  }
  frame.picture = std::move(picture);
  return frame;
}

}  // namespace ringside::haproxy
