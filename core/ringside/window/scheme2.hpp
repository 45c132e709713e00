/// Scheme 2: entry states and `last_start`. The mover raises `start` first and cleans afterwards.
///
///     last_start        start                   last_start + size
///         v               v                           v
///         [ slid out, to be cleaned ][ inside the window ]
///
/// New readers cannot keep a pin below `start`, so a steady overlap of readers cannot hold the
/// mover off, as it can in schemes 1 and 3.
///
/// Movers clean in turn, lowest id first. So a pin on one entry keeps every later value alive too,
/// and a mover's scan needs only one.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <ringside/window/entry_states.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native>
class WindowScheme2 : public WindowWithStates<Value, Rules, Sync> {
  friend WindowBase<Value, Rules, Sync>;
  friend WindowWithStates<Value, Rules, Sync>;

 public:
  using WindowScheme2::WindowWithStates::WindowWithStates;
  using Entry = WindowEntry<Value, Sync>;
  using Handle = ValueHandle<WindowScheme2, Sync>;

  ~WindowScheme2() { this->close(); }

  /// Every id below this has been cleaned.
  [[nodiscard]] EntryId last_start() const {
    // Its acquire pairs with publish_cleaned(): a scan that the last mover waited for is over
    // before we free what it looked at. seq_cst lets a set() use the room that a finished move has
    // made.
    return last_start_.load(std::memory_order_seq_cst);
  }

 protected:
  /// A slot is free for a new id only once it has been cleaned.
  EntryId base() { return last_start(); }

  bool in_range(this auto& self, EntryId id, std::size_t size) {
    if (id < self.start()) return false;
    const EntryId lowest = self.last_start();
    return id >= lowest && id < end_of(lowest, size);
  }

  void slide(this auto& self, detail::Move& move) {
    EntryId from{};
    EntryId target{};
    do {
      from = self.start();
      target = self.short_of_own_handle(move, from, self.scan(move, from));
      if (target != from && move.is_nested() && !self.may_wait_for_turn(move, from)) return;
      // Even if they are equal: the scan may have stopped only because start moved under it.
    } while (!self.claim_range(from, target));
    if (target != from) self.clean_range(move, from, target);
  }

  /// The first id from `from` on that cannot slide.
  EntryId scan(this auto& self, detail::Move& move, EntryId from) {
    EntryId stop = from;
    const auto find_stop = [&](const auto& /*newest*/) { stop = self.first_to_stay(move, from); };
    if (!self.while_pinned(move, from, find_stop)) return from;
    // Only now, or two movers could each take the other's pin for a reader's.
    return self.gives_up_at(self.entry_of(from), move) ? from : stop;
  }

  EntryId first_to_stay(this auto& self, detail::Move& move, EntryId from) {
    const EntryId end = end_of(self.last_start(), self.sizes_.special);
    const Slots entries = self.slots_;
    for (EntryId id = from; id < end; id = id + 1) {
      Entry& entry = entries[id];
      // Acquire pairs with unlock_in_use(). The fence in move() shows us each set that came before.
      if (entry_word::count(entry.word.load(std::memory_order_acquire)) == 0) return id;
      if (!self.chains_->can_slide(move, id, *self.newest(entry))) return id;
      if (id != from && self.gives_up_at(entry, move)) return id;
    }
    return std::max(from, end);
  }

  bool gives_up_at(this auto& self, Entry& entry, const detail::Move& move) {
    return move.gives_up() && self.count_of(entry) > 1;
  }

  /// Even a handle below `from` stops us: the mover whose turn comes first is waiting for it.
  EntryId short_of_own_handle(this auto& self, detail::Move& move, EntryId from, EntryId target) {
    const EntryId own = target == from ? target : self.lowest_held();
    move.would_wait_for_itself = own < target;
    return std::clamp(own, from, target);
  }

  /// Whoever moves `start` over a range is the one to clean it.
  bool claim_range(this auto& self, EntryId& from, EntryId target) {
    // seq_cst: this is the moment at which the entries slide out, for every thread alike.
    return self.start_.compare_exchange_strong(from, target, std::memory_order_seq_cst);
  }

  void clean_range(this auto& self, detail::Move& move, EntryId from, EntryId target) {
    move.slid += target - from;
    EntryId next = from;
    move.even_if_cancelled([&] {
      self.await_turn(from);
      self.slots_.sweep(next, target,
                        [&](Entry& entry, EntryId id) { self.retire(move, entry, id); });
      self.publish_cleaned(target);
    });
  }

  /// `last_start` promises that everything below it is clean.
  void await_turn(this auto& self, EntryId from) {
    const auto is_our_turn = [&] { return self.last_start() == from; };
    self.wait_for_cleaning(from, detail::InCircle::insists, is_our_turn);
  }

  /// A mover inside the user's code may be what the earlier mover waits for. It cannot give way
  /// once it has claimed a range, so it waits first.
  bool may_wait_for_turn(this auto& self, detail::Move& move, EntryId from) {
    const auto is_clean = [&] { return self.last_start() >= from; };
    if (self.wait_for_cleaning(from, detail::InCircle::gives_way, is_clean)) return true;
    move.give_way();
    return false;
  }

  bool wait_for_cleaning(this auto& self, EntryId up_to, detail::InCircle resolve, auto done) {
    const auto is_cleaning = [&](const auto& other) {
      EntryId id = self.last_start();
      while (id < up_to && !other.holds(&self.entry_of(id))) id = id + 1;
      return id < up_to;
    };
    const typename Sync::Blocked blocked(resolve, done, is_cleaning);
    Sync::wait_until({"turn", number(up_to)}, [&] { return blocked.is_over() || done(); });
    return !blocked.in_circle();
  }

  void retire(this auto& self, detail::Call& call, Entry& entry, EntryId id) {
    // Locking gives up the window's own reference. After a cancellation we may have done so.
    if (call.holds != &entry) self.lock(call, entry, id, 1);
    Sync::wait_until({"readers", number(id)}, [&] {
      // Acquire pairs with unpin(): the readers have finished with the values.
      return entry_word::count(entry.word.load(std::memory_order_acquire)) == 0;
    });
    self.clean(call, entry, id);
    self.unlock_empty(entry);
    call.holds = nullptr;
  }

  void publish_cleaned(EntryId target) {
    // Pairs with last_start().
    last_start_.store(target, std::memory_order_seq_cst);
  }

  typename Sync::template Atomic<EntryId> last_start_{{"last_start"}, this->first_};
};

}  // namespace ringside
