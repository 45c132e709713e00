#include "haproxy/salvage.hpp"

#include <format>
#include <ringside/sync/parking.hpp>

#include "model/wording.hpp"

namespace ringside::haproxy {

constexpr unsigned most_readers = 255;
constexpr std::size_t most_faults_told = 4;
// Each skip looks as far as the tail, so a file of nothing but damage must not have many.
constexpr int most_skips = 100;
constexpr std::uint64_t longest_rival = 16 << 10;
constexpr std::uint8_t lost_byte = 0xEE;

void Damage::add(std::string fault) {
  if (!fault.empty() && count_++ < most_faults_told) first_faults_.push_back(std::move(fault));
}

std::string Damage::text() const {
  std::string told = core::joined(first_faults_, "; ");
  if (count_ <= most_faults_told) return told;
  return std::format("{}; and {} more such", told, count_ - most_faults_told);
}

std::string fault_of_length(const Header& header) {
  if (!header.is_cut_short()) return {};
  return std::format("the file was cut short: it has {} of its {} bytes",
                     header.length + header.present, header.length + header.size);
}

void Salvager::Area::reset(const RingFile& file, const Header& header) {
  file_ = &file;
  header_ = header;
  first_.reset();
}

std::uint8_t Salvager::Area::operator[](Offset at) const {
  const std::uint64_t index = number(at) % header_.size;
  if (index >= header_.present) return lost_byte;
  const std::uint64_t first = index - index % page_.size();
  if (first_ != first) {
    file_->read(header_, Offset{first}, std::min<std::uint64_t>(page_.size(), header_.size - first),
                CircularBytes(page_));
    first_ = first;
  }
  return page_[index - first];
}

Salvager::Ruling Salvager::rule_on(const Header& header, Offset at, Offset last) {
  header_ = header;
  last_ = last;
  area_.reset(file_, header);
  if (is_mark(at)) {
    if (changes_soon(at)) return {Ruling::Kind::changed};
    return skip(at, "a message is missing, as its writer never finished it,");
  }
  if (header.present_from(at, 1) == 0) return skip(at, "messages were cut off");
  if (!is_count(at))
    return skip(at, "no record begins, as the header is stale or the data damaged,");

  if (const std::optional<Offset> next = end_of_record(at)) {
    if (!is_count(*next)) return skip(at, "a length leads into the middle of a message");
    if (!is_small_count(area_[at])) readers_ += area_[at];
    return {Ruling::Kind::sound, *next};
  }
  if (last_present(at) < last) return skip(at, "messages were cut off");
  if (header.generation == 2 || !header.locked) return skip(at, "a length runs past the tail");
  // Generation 1 lets its newest record grow, under the lock.
  if (changes_soon(at)) return {Ruling::Kind::changed};
  if (resume_after(at) < last) return skip(at, "a length runs past the tail");
  return {Ruling::Kind::stop, at, "the newest message was never finished, and is missing"};
}

Salvager::Ruling Salvager::skip(Offset at, std::string_view cause) {
  const Offset next = ++skips_ < most_skips ? resume_after(at) : last_;
  const std::uint64_t index = number(at) % header_.size;
  return {Ruling::Kind::skip, next,
          std::format("{} at offset {} of the ring (byte {} of the file), so {} bytes are left out",
                      cause, index, header_.length + index, next - at)};
}

/// The wait is spent once, as by then every writer has had that long.
bool Salvager::changes_soon(Offset at) {
  const std::uint8_t count = area_[at];
  const Deadline deadline = deadline_after(patience_);
  for (Backoff backoff;; backoff.pause()) {
    area_.reset(file_, header_);
    if (area_[at] != count || (header_.generation == 1 && file_.header() != header_)) return true;
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  patience_ = {};
  return false;
}

/// The tail's count, or else the last byte before the file was cut.
Offset Salvager::last_present(Offset from) const {
  return from + (std::max<std::uint64_t>(header_.present_from(from, last_ - from + 1), 1) - 1);
}

std::optional<Offset> Salvager::end_of_record(Offset at) const {
  return bounds_at(area_, at, last_present(at)).transform([](auto bounds) { return bounds.next; });
}

/// A large count is believed if it leads on to a small one, with no more readers than there can be.
bool Salvager::is_count(Offset at) const {
  std::optional<Offset> last_large;
  for (unsigned readers = readers_; !is_small_count(area_[at]) && !is_mark(at);) {
    readers += area_[at];
    if (readers > most_readers) return false;
    if (at == last_) break;
    const std::optional<Offset> next = end_of_record(at);
    if (!next) return header_.generation == 1 && header_.locked;
    last_large = std::exchange(at, *next);
  }
  return !last_large || !has_rival(*last_large, at);
}

/// A walk that began in the middle of a message may come by chance to a true count. Then the true
/// record that ends there is a better account of those bytes.
bool Salvager::has_rival(Offset at, Offset next) const {
  // A lap on, so that looking back stays above zero.
  const std::uint64_t lap = header_.size;
  const Offset end = next + lap;
  const std::uint64_t span = std::min(next - at + longest_rival, lap - 1);
  for (Offset from{number(end) - span}; from + 2 < end; from = from + 1) {
    // What follows the tail's count is stale.
    if (area_[from] != 0 || number(from) % lap == number(last_) % lap) continue;
    const auto rival = bounds_at(area_, from, end);
    if (rival && rival->next == end) return true;
  }
  return false;
}

/// The first count after `at` from which records chain on, or else the tail's.
Offset Salvager::resume_after(Offset at) const {
  for (at = at + 1; at < last_; at = at + 1) {
    if (header_.present_from(at, 1) == 0) at = at + (header_.size - number(at) % header_.size);
    if (at >= last_ || !is_small_count(area_[at])) continue;
    // One that fails is not tried again from each of its later records.
    if (const Offset first = at; chains_on(at)) return first;
  }
  return last_;
}

/// Whether the records from `at` reach the tail exactly, or with no reader on them reach another
/// unfinished one or the cut. If not, `at` is left at the last small count that they came to.
bool Salvager::chains_on(Offset& at) const {
  const Offset first = at;
  unsigned readers = 0;
  for (Offset reached = first;;) {
    if (reached == last_) return true;
    const bool is_blameless = reached > first && readers == 0;
    if (is_mark(reached)) return is_blameless;
    if (!is_small_count(area_[reached]) && !is_count(reached)) return false;
    if (is_small_count(area_[reached])) at = reached;
    readers += area_[reached];
    if (readers > most_readers) return false;
    const std::optional<Offset> next = end_of_record(reached);
    if (!next) return is_blameless && readers == 0 && last_present(reached) < last_;
    reached = *next;
  }
}

}  // namespace ringside::haproxy
