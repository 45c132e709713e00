/// Scheme 3: entry states alone. Whoever has the entry at `start` LOCKED may raise `start`.
#pragma once

#include <cstdint>
#include <ringside/window/entry_states.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native>
class WindowScheme3 : public WindowWithStates<Value, Rules, Sync> {
  friend WindowBase<Value, Rules, Sync>;

 public:
  using WindowScheme3::WindowWithStates::WindowWithStates;
  using Entry = WindowEntry<Value, Sync>;
  using Handle = ValueHandle<WindowScheme3, Sync>;

  ~WindowScheme3() { this->close(); }

 protected:
  using Sight = detail::Sight;
  enum class Outcome : std::uint8_t { slid, overtaken, held };
  /// The word of an entry whose last count a mover has taken.
  static constexpr std::uint64_t sliding_out = entry_word::locked | entry_word::use;

  /// A pin is safe on a LOCKED entry too, so a wait that could never end is left out.
  bool may_get(this auto& self, EntryId id) {
    Entry& entry = self.entry_of(id);
    while (self.in_range(id, self.sizes_.special)) {
      if (!self.is_locked(entry) || !self.wait_while_locked(entry, id)) return true;
    }
    return false;
  }

  bool is_set(this auto& self, EntryId id) {
    const std::uint64_t word = self.word_of(id);
    return word == sliding_out ? self.is_ours_sliding(id) : (word & ~entry_word::locked) != 0;
  }

  /// What is sliding out of a slot may be this id, or the one a lap before. Its values go before
  /// `start` rises, so while they are there it is this id, and after that we must wait and see.
  bool is_ours_sliding(this auto& self, EntryId id) {
    Entry& entry = self.entry_of(id);
    if (entry.tail.load(std::memory_order_relaxed) != nullptr) return true;
    return self.wait_while_locked(entry, id) && id >= self.start() && self.is_set(id);
  }

  void slide(this auto& self, detail::Move& move) {
    for (;;) {
      const EntryId id = self.start();
      const Sight sight = self.look_at(move, id);
      if (sight == Sight::absent && self.was_taken(move, id)) continue;
      if (sight != Sight::can_slide) return;
      // Back to the lock and not to the look: two movers that look would hold each other off.
      while (self.slide_out(move, id) == Outcome::held) {
        if (!self.wait_unless_ours(move, id)) return;
      }
    }
  }

  /// Whether an entry is absent because another mover took it, who may stop sooner than we would.
  bool was_taken(this auto& self, detail::Move& move, EntryId id) {
    if (move.gives_up()) return false;
    if (self.word_of(id) == sliding_out && !self.wait_while_locked(self.entry_of(id), id))
      move.give_way();
    return self.start() != id;
  }

  Outcome slide_out(this auto& self, detail::Move& move, EntryId id) {
    Entry& entry = self.entry_of(id);
    self.lock(move, entry, id);
    const Outcome outcome =
        self.start() == id ? self.take_out(move, entry, id) : Outcome::overtaken;
    // The reader may need this entry before it lets go.
    if (outcome != Outcome::slid) self.unlock(entry);
    move.holds = nullptr;
    return outcome;
  }

  Outcome take_out(this auto& self, detail::Move& move, Entry& entry, EntryId id) {
    if (!self.take_last_count(id, sliding_out)) return Outcome::held;
    ++move.slid;
    move.even_if_cancelled([&] {
      self.clean(move, entry, id);
      self.leave_behind(entry, id);
    });
    return Outcome::slid;
  }

  /// `start` rises first, so that the next setter to lock the entry finds the old id out of range.
  void leave_behind(this auto& self, Entry& entry, EntryId id) {
    self.raise_start(id + 1);
    self.unlock_empty(entry);
  }
};

}  // namespace ringside
