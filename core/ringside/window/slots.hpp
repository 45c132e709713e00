/// A window's array of entries, addressed by id. Nothing here is concurrent.
#pragma once

#include <cstddef>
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

 private:
  std::span<Entry> entries_;
};

}  // namespace ringside
