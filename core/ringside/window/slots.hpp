/// A window's array of entries, addressed by id. Nothing here is concurrent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ringside/sync/prefetch.hpp>
#include <ringside/window/entry.hpp>
#include <span>

namespace ringside {

/// It does not own the entries. A loop keeps a copy, which the compiler need not load again after
/// each atomic operation.
template <class Entry>
class Slots {
 public:
  explicit Slots(std::span<Entry> entries) : entries_(entries) {}

  [[nodiscard]] std::span<Entry> all() const { return entries_; }

  [[nodiscard]] Entry& operator[](EntryId id) const {
    const std::size_t mask = entries_.size() - 1;
    if ((entries_.size() & mask) == 0) [[likely]]
      return entries_[number(id) & mask];
    return entries_[number(id) % entries_.size()];
  }

  // Hints, which change nothing but speed.

  /// Ids are mostly used in order, and 12 ahead is the same thread's if 1, 2, 3, 4 or 6 take turns.
  /// In a small window that slot would be in another thread's hands.
  void will_write_after(EntryId id) const {
    if (entries_.size() >= 256) will_write(&(*this)[id + 12]);
  }

  /// Calls `visit` on each id from `next` up to `end`, and moves `next` past it. Only their own
  /// lines are fetched ahead: those beyond are the setters'.
  void sweep(EntryId& next, EntryId end, auto visit) const {
    constexpr std::uint64_t lead = 32;
    const Slots entries = *this;
    for (auto id = next; id < end && id - next < lead; id = id + 1) will_write(&entries[id]);
    for (; next < end; next = next + 1) {
      if (end - next > lead) will_write(&entries[next + lead]);
      visit(entries[next], next);
    }
  }

 private:
  std::span<Entry> entries_;
};

}  // namespace ringside
