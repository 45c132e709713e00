/// Scheme 3: entry states alone. Whoever has the entry at `start` LOCKED may raise `start`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ringside/window/entry_states.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native, class Derived = void>
class WindowScheme3
    : public WindowWithStates<Value, Rules, Sync,
                              MostDerived<Derived, WindowScheme3<Value, Rules, Sync, Derived>>> {
  using Self = MostDerived<Derived, WindowScheme3>;
  using Base = WindowWithStates<Value, Rules, Sync, Self>;
  friend WindowBase<Value, Rules, Sync, Self>;

 public:
  using Base::Base;
  using Base::start;
  using typename Base::Entry;

 protected:
  using Base::self;
  using typename Base::Patience;
  enum class Outcome : std::uint8_t { slid, overtaken, held };

  bool may_get(EntryId id) {
    Entry& entry = this->entry_of(id);
    while (self().in_range(id, this->sizes_.special)) {
      if (!this->is_locked(entry)) return true;
      this->wait_while_locked(entry, id);
    }
    return false;
  }

  std::size_t slide(Patience patience) {
    for (std::size_t slid = 0;;) {
      const EntryId id = start();
      if (!self().can_slide(id)) return slid;
      Outcome outcome = slide_out(id);
      // Back to the lock and not to the look: two movers that look would hold each other off.
      while (outcome == Outcome::held) {
        if (patience == Patience::give_up) return slid;
        this->wait_for_readers(id);
        outcome = slide_out(id);
      }
      if (outcome == Outcome::slid) ++slid;
    }
  }

  Outcome slide_out(EntryId id) {
    Entry& entry = this->entry_of(id);
    this->lock(entry, id);
    if (start() != id) {
      self().unlock(entry);
      return Outcome::overtaken;
    }
    if (!self().take_last_count(id, entry_word::locked | entry_word::use)) {
      // The reader may need this entry before it lets go.
      self().unlock(entry);
      return Outcome::held;
    }
    self().clean(entry, id);
    self().leave_behind(entry, id);
    return Outcome::slid;
  }

  /// `start` rises first, so that the next setter to lock the entry finds the old id out of range.
  void leave_behind(Entry& entry, EntryId id) {
    self().raise_start(id + 1);
    self().unlock_empty(entry);
  }
};

}  // namespace ringside
