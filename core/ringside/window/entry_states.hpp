/// What schemes 2 and 3 share: each entry is its own lock, so setters of different ids never meet.
///
///     NULL --set--> LOCKED --> USE --set--> LOCKED --> USE --move--> LOCKED --> NULL
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ringside/window/base.hpp>
#include <utility>

namespace ringside {

template <class Value, class Rules, class Sync, class Self>
class WindowWithStates : public WindowBase<Value, Rules, Sync, Self> {
  using Base = WindowBase<Value, Rules, Sync, Self>;
  friend Base;

 public:
  using Base::Base;
  using Base::start;
  using typename Base::Entry;
  using typename Base::Node;

 protected:
  using Base::self;

  SetResult set_within(std::size_t size, EntryId id, Value& value) {
    Entry& entry = this->entry_of(id);
    for (;;) {
      if (!self().in_range(id, size)) return SetResult::out_of_range;
      this->look_ahead(id);
      if (self().try_lock(entry, 0)) break;
      wait_while_locked(entry, id);
    }
    // The id may have slid out before we had the lock.
    if (!self().in_range(id, size)) {
      self().unlock(entry);
      return SetResult::out_of_range;
    }
    try {
      return self().append(entry, id, value) ? SetResult::accepted : self().refuse(entry);
    } catch (...) {
      self().unlock(entry);
      throw;
    }
  }

  /// Unlocks the entry if it accepts the value.
  bool append(Entry& entry, EntryId /*id*/, Value& value) {
    Node* older = entry.tail.load(std::memory_order_relaxed);
    if (older && !this->rules_.can_overwrite(older->value.get(), value)) return false;
    Node* node = older ? this->allocate_node(value) : &entry.first;
    if (!older) node->value.construct(std::move(value));
    node->older = older;
    entry.tail.store(node, std::memory_order_release);  // pairs with newest()
    self().unlock_in_use(entry, older == nullptr);
    return true;
  }

  SetResult refuse(Entry& entry) {
    self().unlock(entry);
    return SetResult::refused;
  }

  /// NULL or USE becomes LOCKED. Fails only if the entry is LOCKED already.
  /// `dropped` references come off the count in the same step.
  bool try_lock(Entry& entry, std::uint64_t dropped) {
    auto seen = entry.word.load(std::memory_order_relaxed);
    while (!entry_word::is_locked(seen)) {
      const auto locked = (seen | entry_word::locked) - dropped * entry_word::one;
      // Acquire pairs with the release of whoever unlocked it last.
      if (entry.word.compare_exchange_weak(seen, locked, std::memory_order_acquire)) {
        return true;
      }
    }
    return false;
  }

  /// For a mover.
  void lock(Entry& entry, EntryId id, std::uint64_t dropped = 0) {
    while (!self().try_lock(entry, dropped)) {
      Sync::wait_to_retry({"unlocked", number(id)}, [&] { return !is_locked(entry); });
    }
  }

  /// Restores the state that try_lock() found.
  void unlock(Entry& entry) {
    entry.word.fetch_and(~entry_word::locked, std::memory_order_release);  // pairs with try_lock()
  }

  /// Stores USE. With the first value the count goes from 0 to 1, for the window's own reference.
  void unlock_in_use(Entry& entry, bool first_value) {
    if (!first_value) return unlock(entry);
    // With a count of 0 nobody can pin, so the word is ours. Release pairs with try_lock() and
    // pin().
    entry.word.store(entry_word::one | entry_word::use, std::memory_order_release);
  }

  /// Stores NULL. The count is 0 and the entry LOCKED, so nobody else can change the word.
  void unlock_empty(Entry& entry) {
    // Release pairs with try_lock(): the next owner sees the chain gone.
    // Explore cannot see this, as whoever may use the slot again has also seen the base rise.
    entry.word.store(0, std::memory_order_release);
  }

  /// Also ends when the id slides out: scheme 2's mover keeps it LOCKED until we let go of it.
  void wait_while_locked(Entry& entry, EntryId id) {
    Sync::wait_to_retry({"unlocked", number(id)},
                        [&] { return !is_locked(entry) || id < start(); });
  }

  static bool is_locked(Entry& entry) {
    return entry_word::is_locked(entry.word.load(std::memory_order_relaxed));
  }
};

}  // namespace ringside
