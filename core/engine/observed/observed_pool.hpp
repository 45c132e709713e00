/// The Observed policy's allocator. Nothing goes back to the system until the pool ends, so a flaw
/// cannot use it to harm the process.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <ringside/sync.hpp>
#include <vector>

#include "engine/observed/observed_storage.hpp"

namespace ringside::engine {

/// A watched thread reuses the last object freed, as an allocator would, so that ABA can happen.
/// At full speed threads trade with the common store in batches, so that they seldom meet at it.
template <class T>
class ObservedPool {
 public:
  [[nodiscard]] T* allocate() {
    Shelf& shelf = my_shelf();
    const auto locked = shelf.lock.exclusive();
    if (shelf.free.empty()) restock(shelf, watched() ? 1 : batch);
    Slot* slot = shelf.free.back();
    shelf.free.pop_back();
    slot->in_use.store(true, std::memory_order_relaxed);
    if (watched()) report_plain(Action::renew, {"pool"}, {slot, sizeof *slot}, {});
    return slot;
  }

  void free(T* object) {
    auto* slot = static_cast<Slot*>(object);
    Shelf& shelf = my_shelf();
    const auto locked = shelf.lock.exclusive();
    // Its value's cell has reported the double free.
    if (slot->in_use.exchange(false, std::memory_order_relaxed)) shelf.free.push_back(slot);
    if (!watched() && shelf.free.size() >= 2 * batch) {
      const auto storing = store_.lock.exclusive();
      store_.take_from(shelf, batch);
    }
    if (watched()) report_plain(Action::ghost_write, {"pool"}, {}, {});
  }

 private:
  struct Slot : T {
    std::atomic<bool> in_use{false};
  };

  struct alignas(cache_line) Shelf {
    void take_from(Shelf& other, std::size_t count) {
      const auto first = other.free.end() - static_cast<std::ptrdiff_t>(count);
      free.insert(free.end(), first, other.free.end());
      other.free.erase(first, other.free.end());
    }

    native::SpinLock lock;
    std::vector<Slot*> free;
  };

  static constexpr std::size_t batch = 32;

  Shelf& my_shelf() {
    return shelves_[watched()
                        ? 0
                        : static_cast<std::size_t>(number(observer().id())) % shelves_.size()];
  }

  void restock(Shelf& shelf, std::size_t count) {
    const auto locked = store_.lock.exclusive();
    while (store_.free.size() < count) store_.free.push_back(&slots_.emplace_back());
    shelf.take_from(store_, count);
  }

  std::array<Shelf, 16> shelves_;
  Shelf store_;
  std::deque<Slot> slots_;  // under the store's lock
};

}  // namespace ringside::engine
