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
#include <cstdint>
#include <optional>
#include <ringside/window/entry_states.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native, class Derived = void>
class WindowScheme2
    : public WindowWithStates<Value, Rules, Sync,
                              MostDerived<Derived, WindowScheme2<Value, Rules, Sync, Derived>>> {
  using Self = MostDerived<Derived, WindowScheme2>;
  using Base = WindowWithStates<Value, Rules, Sync, Self>;
  friend Base;
  friend WindowBase<Value, Rules, Sync, Self>;

 public:
  using Base::Base;
  using Base::start;
  using typename Base::Entry;
  using typename Base::Node;

  ~WindowScheme2() { this->close(); }

  /// Every id below this has been cleaned.
  [[nodiscard]] EntryId last_start() const {
    // Its acquire pairs with publish_cleaned(): a scan that the last mover waited for is over
    // before we free what it looked at. seq_cst lets a set() use the room that a finished move has
    // made.
    return last_start_.load(std::memory_order_seq_cst);
  }

 protected:
  using Base::self;
  using typename Base::Call;
  using typename Base::Move;
  using typename Base::Patience;

  /// Where a scan ended, and the value that it saw there, if any.
  struct Stop {
    EntryId id;
    const Node* newest = nullptr;
  };

  /// A slot is free for a new id only once it has been cleaned.
  EntryId base() { return last_start(); }

  bool in_range(EntryId id, std::size_t size) {
    if (id < start()) return false;
    const EntryId lowest = last_start();
    return id >= lowest && id < end_of(lowest, size);
  }

  void slide(Move& move) {
    EntryId from{};
    EntryId target{};
    do {
      from = start();
      if (this->is_large() && is_hopeless(from, move.patience)) return;
      target = short_of_own_handle(move, from, self().scan(move, from));
      if (target != from && move.is_nested() && !await_turn_unless_circular(move, from)) return;
      // Even if they are equal: the scan may have stopped only because start moved under it.
    } while (!self().claim_range(from, target));
    if (target == from) return;
    move.slid += target - from;
    EntryId next = from;
    Base::even_if_cancelled(move, [&] {
      self().await_turn(from);
      retire_range(move, next, target);
      publish_cleaned(target);
    });
  }

  /// Even a handle below `from` stops us: the mover whose turn comes first is waiting for it.
  EntryId short_of_own_handle(Move& move, EntryId from, EntryId target) {
    const EntryId own = target == from ? target : self().lowest_held();
    move.would_wait_for_itself = own < target;
    return std::clamp(own, from, target);
  }

  /// Whether the oldest entry is empty, or held by a reader or another mover. Two movers that made
  /// the same long scan would take each other's cache lines, and one would throw its result away.
  bool is_hopeless(EntryId from, Patience patience) {
    if (patience == Patience::wait) return false;
    // seq_cst: a set that has returned is seen. Explore cannot see this: no load is stale there.
    const auto word = this->entry_of(from).word.load(std::memory_order_seq_cst);
    return entry_word::count(word) != 1 && start() == from;
  }

  /// The first id from `from` on that cannot slide.
  EntryId scan(Move& move, EntryId from) {
    for (;;) {
      const std::optional<Stop> stop = look_from(move, from);
      // Only now, or two movers could each take the other's pin for a reader's.
      if (!stop || gives_up_at(this->entry_of(from), move.patience)) return from;
      if (!this->is_large() || !was_set_since(*stop)) return stop->id;
    }
  }

  std::optional<Stop> look_from(Move& move, EntryId from) {
    const auto pinned = this->find_and_pin(from);
    if (!pinned) return std::nullopt;
    const typename Base::Look look(*this, move, **pinned);
    return find_stop(move, from);
  }

  Stop find_stop(Move& move, EntryId from) {
    const EntryId end = end_of(last_start(), this->sizes_.special);
    const Slots entries = this->slots_;
    for (EntryId id = from; id < end; id = id + 1) {
      Entry& entry = entries[id];
      // seq_cst: a set that has returned is seen. Explore cannot see this: no load is stale there.
      if (entry_word::count(entry.word.load(std::memory_order_seq_cst)) == 0) return {id};
      const Node* newest = self().newest(entry);
      if (!this->chains_->can_slide(move, id, *newest)) return {id, newest};
      if (id != from && gives_up_at(entry, move.patience)) return {id, newest};
    }
    return {std::max(from, end)};
  }

  /// If so, its setter may have seen our pin in is_hopeless(), and left the move to us.
  bool was_set_since(Stop stop) {
    Sync::fence();  // pairs with that setter's in move()
    Entry& entry = this->entry_of(stop.id);
    if (stop.id >= end_of(last_start(), this->sizes_.special)) return false;
    return this->count_of(entry) > 0 && entry.tail.load(std::memory_order_relaxed) != stop.newest;
  }

  static bool gives_up_at(Entry& entry, Patience patience) {
    return patience == Patience::give_up && Base::count_of(entry) > 1;
  }

  /// Whoever moves `start` over a range is the one to clean it.
  bool claim_range(EntryId& from, EntryId target) {
    // seq_cst pairs with pin(): we see a reader's pin, or it sees this start.
    // Explore cannot see this, as its loads are never stale.
    return this->start_.compare_exchange_strong(from, target, std::memory_order_seq_cst);
  }

  /// `last_start` promises that everything below it is clean.
  void await_turn(EntryId from) {
    wait_for_cleaning(from, detail::InCircle::insists, [&] { return last_start() == from; });
  }

  /// A mover inside the user's code may be what the earlier mover waits for. It cannot give way
  /// once it has claimed a range, so it waits first.
  bool await_turn_unless_circular(Move& move, EntryId from) {
    const auto is_clean = [&] { return last_start() >= from; };
    if (wait_for_cleaning(from, detail::InCircle::gives_way, is_clean)) return true;
    move.would_wait_for_itself = move.was_in_a_circle = true;
    return false;
  }

  template <class Done>
  bool wait_for_cleaning(EntryId up_to, detail::InCircle resolve, Done done) {
    const auto is_cleaning = [&](const auto& other) {
      EntryId id = last_start();
      while (id < up_to && !other.holds(&this->entry_of(id))) id = id + 1;
      return id < up_to;
    };
    const typename Sync::Blocked blocked(resolve, done, is_cleaning);
    Sync::wait_until({"turn", number(up_to)}, [&] { return blocked.is_over() || done(); });
    return !blocked.in_circle();
  }

  void retire_range(Call& call, EntryId& next, EntryId target) {
    // Only the range's own lines are fetched to be written: those beyond it are the setters'.
    constexpr std::uint64_t lead = 32;
    const Slots entries = this->slots_;
    for (auto id = next; id < target && id - next < lead; id = id + 1) will_write(&entries[id]);
    for (; next < target; next = next + 1) {
      if (target - next > lead) will_write(&entries[next + lead]);
      retire(call, entries[next], next);
    }
  }

  void retire(Call& call, Entry& entry, EntryId id) {
    // Locking gives up the window's own reference. After a cancellation we may have done so.
    if (call.holds != &entry) this->lock(call, entry, id, 1);
    Sync::wait_until({"readers", number(id)}, [&] {
      // Acquire pairs with unpin(): the readers have finished with the values.
      return entry_word::count(entry.word.load(std::memory_order_acquire)) == 0;
    });
    self().clean(call, entry, id);
    self().unlock_empty(entry);
    call.holds = nullptr;
  }

  void publish_cleaned(EntryId target) {
    // Pairs with last_start().
    last_start_.store(target, std::memory_order_seq_cst);
  }

  typename Sync::template Atomic<EntryId> last_start_{{"last_start"}, this->first_};
};

}  // namespace ringside
