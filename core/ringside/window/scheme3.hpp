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

  ~WindowScheme3() { this->close(); }

 protected:
  using Base::self;
  using typename Base::Move;
  using typename Base::Patience;
  using typename Base::Sight;
  enum class Outcome : std::uint8_t { slid, overtaken, held };
  /// The word of an entry whose last count a mover has taken.
  static constexpr std::uint64_t sliding_out = entry_word::locked | entry_word::use;

  /// A pin is safe on a LOCKED entry too, so a wait that could never end is left out.
  bool may_get(EntryId id) {
    Entry& entry = this->entry_of(id);
    while (self().in_range(id, this->sizes_.special)) {
      if (!this->is_locked(entry) || !this->wait_while_locked(entry, id)) return true;
    }
    return false;
  }

  bool is_set(EntryId id) {
    const std::uint64_t word = this->word_of(id);
    return word == sliding_out ? self().is_ours_sliding(id) : (word & ~entry_word::locked) != 0;
  }

  /// What is sliding out of a slot may be this id, or the one a lap before. Its values go before
  /// `start` rises, so while they are there it is this id, and after that we must wait and see.
  bool is_ours_sliding(EntryId id) {
    Entry& entry = this->entry_of(id);
    if (entry.tail.load(std::memory_order_relaxed) != nullptr) return true;
    return this->wait_while_locked(entry, id) && id >= start() && is_set(id);
  }

  void slide(Move& move) {
    for (;;) {
      const EntryId id = start();
      const Sight sight = self().look_at(move, id);
      if (sight == Sight::absent && self().was_taken(move, id)) continue;
      if (sight != Sight::can_slide) return;
      // Back to the lock and not to the look: two movers that look would hold each other off.
      while (slide_out(move, id) == Outcome::held) {
        if (!this->wait_unless_ours(move, id)) return;
      }
    }
  }

  /// Whether an entry is absent because another mover took it, who may stop sooner than we would.
  bool was_taken(Move& move, EntryId id) {
    if (move.patience == Patience::give_up) return false;
    if (this->word_of(id) == sliding_out && !this->wait_while_locked(this->entry_of(id), id))
      move.would_wait_for_itself = move.was_in_a_circle = true;
    return start() != id;
  }

  Outcome slide_out(Move& move, EntryId id) {
    Entry& entry = this->entry_of(id);
    this->lock(move, entry, id);
    const Outcome outcome = start() == id ? take_out(move, entry, id) : Outcome::overtaken;
    // The reader may need this entry before it lets go.
    if (outcome != Outcome::slid) self().unlock(entry);
    move.holds = nullptr;
    return outcome;
  }

  Outcome take_out(Move& move, Entry& entry, EntryId id) {
    if (!self().take_last_count(id, sliding_out)) return Outcome::held;
    ++move.slid;
    Base::even_if_cancelled(move, [&] {
      self().clean(move, entry, id);
      self().leave_behind(entry, id);
    });
    return Outcome::slid;
  }

  /// `start` rises first, so that the next setter to lock the entry finds the old id out of range.
  void leave_behind(Entry& entry, EntryId id) {
    self().raise_start(id + 1);
    self().unlock_empty(entry);
  }
};

}  // namespace ringside
