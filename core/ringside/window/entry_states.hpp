/// What schemes 2 and 3 share: each entry is its own lock, so setters of different ids never meet.
///
///     NULL --set--> LOCKED --> USE --set--> LOCKED --> USE --move--> LOCKED --> NULL
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ringside/window/base.hpp>

namespace ringside {

template <class Value, class Rules, class Sync>
class WindowWithStates : public WindowBase<Value, Rules, Sync> {
  friend WindowBase<Value, Rules, Sync>;

 public:
  using WindowWithStates::WindowBase::WindowBase;
  using Entry = WindowEntry<Value, Sync>;

 protected:
  ~WindowWithStates() = default;

  SetResult set_within(this auto& self, detail::Call& call, std::size_t size, EntryId id,
                       Value& value) {
    Entry& entry = self.entry_of(id);
    for (;;) {
      if (!self.in_range(id, size)) return SetResult::out_of_range;
      self.slots_.will_write_after(id);
      if (self.try_lock(entry, 0)) break;
      if (!self.wait_while_locked(entry, id)) return SetResult::would_wait_for_itself;
    }
    // The id may have slid out before we had the lock.
    if (!self.in_range(id, size)) {
      self.unlock(entry);
      return SetResult::out_of_range;
    }
    call.holds = &entry;
    const bool appended = call.run_or([&] { return self.append(call, entry, id, value); },
                                      [&] { self.unlock(entry); });
    return appended ? SetResult::accepted : self.refuse(entry);
  }

  /// Unlocks the entry if it accepts the value.
  bool append(this auto& self, detail::Call& call, Entry& entry, EntryId /*id*/, Value& value) {
    auto* older = entry.tail.load(std::memory_order_relaxed);
    if (older && !self.chains_->can_overwrite(call, *older, value)) return false;
    auto* node = self.chains_->make_node(call, value, older ? nullptr : &entry.first);
    node->older = older;
    if (older == nullptr) {
      // Nobody can pin the entry until unlock_in_use().
      entry.tail.store(node, std::memory_order_relaxed);
    } else {
      // Its release pairs with newest(). seq_cst, as this is the moment of an overwrite.
      entry.tail.store(node, std::memory_order_seq_cst);
    }
    self.unlock_in_use(entry, older == nullptr);
    return true;
  }

  SetResult refuse(this auto& self, Entry& entry) {
    self.unlock(entry);
    return SetResult::refused;
  }

  /// NULL or USE becomes LOCKED. Fails only if the entry is LOCKED already.
  /// `dropped` references come off the count in the same step.
  bool try_lock(Entry& entry, std::uint64_t dropped) {
    auto seen = entry.word.load(std::memory_order_relaxed);
    while (!entry_word::is_locked(seen)) {
      const auto locked = (seen | entry_word::locked) - dropped * entry_word::one;
      // Its acquire pairs with whoever unlocked it last. seq_cst, as a refusal is a load.
      if (entry.word.compare_exchange_weak(seen, locked, std::memory_order_seq_cst)) return true;
    }
    return false;
  }

  /// For a mover.
  void lock(this auto& self, detail::Call& call, Entry& entry, EntryId id,
            std::uint64_t dropped = 0) {
    while (!self.try_lock(entry, dropped)) {
      await_unlock(entry, id, detail::InCircle::insists, [&] { return !is_locked(entry); });
    }
    call.holds = &entry;
  }

  /// Restores the state that try_lock() found.
  void unlock(Entry& entry) {
    entry.word.fetch_and(~entry_word::locked, std::memory_order_release);  // pairs with try_lock()
  }

  /// Stores USE. With the first value the count goes from 0 to 1, for the window's own reference.
  void unlock_in_use(Entry& entry, bool first_value) {
    if (!first_value) return unlock(entry);
    // With a count of 0 nobody can pin, so the word is ours. Its release pairs with try_lock() and
    // pin(). seq_cst keeps the set ahead of whatever its caller loads next.
    entry.word.store(entry_word::one | entry_word::use, std::memory_order_seq_cst);
  }

  /// Stores NULL. The count is 0 and the entry LOCKED, so nobody else can change the word.
  void unlock_empty(Entry& entry) {
    // Release pairs with word_of() and is_locked(): whoever sees the entry empty sees that start
    // has risen.
    entry.word.store(0, std::memory_order_release);
  }

  /// Also ends when the id slides out: scheme 2's mover keeps it LOCKED until we let go of it.
  /// Returns false if whoever has it LOCKED is this thread, or waits for it.
  bool wait_while_locked(this auto& self, Entry& entry, EntryId id) {
    return await_unlock(entry, id, detail::InCircle::gives_way,
                        [&] { return !is_locked(entry) || id < self.start(); });
  }

  [[gnu::noinline]] static bool await_unlock(Entry& entry, EntryId id, detail::InCircle resolve,
                                             auto done) {
    const typename Sync::Blocked blocked(resolve, done, detail::holder_of(&entry));
    Sync::wait_until({"unlocked", number(id)}, [&] { return blocked.is_over() || done(); });
    return !blocked.in_circle();
  }

  static bool is_locked(Entry& entry) {
    // Acquire pairs with unlock_empty(): a mover that has waited for another sees how far it got.
    return entry_word::is_locked(entry.word.load(std::memory_order_acquire));
  }
};

}  // namespace ringside
