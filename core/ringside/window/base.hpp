/// What the three schemes share: set, get, revert, and the parts of a move.
/// window.hpp has the contract.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <ringside/sync.hpp>
#include <ringside/window/chains.hpp>
#include <ringside/window/entry.hpp>
#include <ringside/window/handle.hpp>
#include <ringside/window/slots.hpp>
#include <stdexcept>
#include <utility>

namespace ringside {

template <class Value, class Rules, class Sync>
class WindowBase {
 public:
  using Entry = WindowEntry<Value, Sync>;
  using Node = typename Entry::Node;

  explicit WindowBase(WindowSizes sizes, Rules rules = {})
      : WindowBase(sizes, EntryId{0}, std::move(rules)) {}
  /// A window whose lowest id is `first`, as for a log that resumes.
  WindowBase(WindowSizes sizes, EntryId first, Rules rules = {})
      : sizes_(checked(sizes)),
        first_(first),
        chains_(std::make_unique<Chains>(sizes.special, std::move(rules))),
        slots_(chains_->entries()) {}
  WindowBase(const WindowBase&) = delete;
  WindowBase& operator=(const WindowBase&) = delete;

  /// A value that is not accepted stays the caller's, and is not given to `release`.
  SetResult set(this auto& self, EntryId id, Value&& value) {
    return self.set_up_to(self.sizes_.common, id, value);
  }
  SetResult set_common(this auto& self, EntryId id, Value&& value) {
    return self.set_up_to(self.sizes_.common, id, value);
  }
  SetResult set_special(this auto& self, EntryId id, Value&& value) {
    return self.set_up_to(self.special_limit(), id, value);
  }
  SetResult set(this auto& self, EntryId id, const Value& value) {
    return self.set_copy(self.sizes_.common, id, value);
  }
  SetResult set_common(this auto& self, EntryId id, const Value& value) {
    return self.set_copy(self.sizes_.common, id, value);
  }
  SetResult set_special(this auto& self, EntryId id, const Value& value) {
    return self.set_copy(self.special_limit(), id, value);
  }

  template <class Self>
  [[nodiscard]] ValueHandle<Self, Sync> get(this Self& self, EntryId id) {
    const auto pinned = self.find_and_pin(id);
    if (!pinned) return ValueHandle<Self, Sync>(pinned.error());
    Entry& entry = **pinned;
    return {self, entry, self.newest(entry), self.lend(id)};
  }

  /// Slides out entries until one is empty or `can_slide` refuses it, and returns how many.
  /// It waits for their readers, but stops at a handle that the caller holds.
  std::size_t move_forward(this auto& self) { return self.move(Patience::wait).slid; }
  /// The same, and says whether that is why it stopped.
  MoveResult move_and_report(this auto& self) { return self.move(Patience::wait); }
  /// The same, but it stops at an entry that a reader holds, or another mover is looking at. In
  /// scheme 2 it can still wait: for a reader that comes after its scan, or for an earlier mover.
  std::size_t try_move_forward(this auto& self) { return self.move(Patience::give_up).slid; }

  /// The lowest id inside.
  [[nodiscard]] EntryId start() const {
    // Its acquire pairs with whoever raised it. seq_cst: a move that has returned is seen.
    return start_.load(std::memory_order_seq_cst);
  }

  /// One past the highest id that is set. It looks at each entry, from the top down, so it may
  /// miss a set that has not returned before it is called.
  [[nodiscard]] EntryId end(this auto& self) { return self.find_end(); }

  [[nodiscard]] WindowSizes sizes() const { return sizes_; }

 protected:
  template <class, class>
  friend class ValueHandle;
  using Call = detail::Call;
  using Chains = detail::Chains<Value, Rules, Sync>;
  using Patience = detail::Patience;
  using Sight = detail::Sight;

  ~WindowBase() = default;

  /// Releases the values that are still inside, and drops what that throws. Each scheme's
  /// destructor begins with this, as the user's code may still call in. It finds no id in range.
  void close() {
    const detail::Uncancellable uncancellable;
    Call call = enter();
    raise_start(end_of_ids);
    chains_->release_all(call);
    call.destroy_enclosing(chains_);
    chains_.reset();
  }

  /// Begins a call, in which the user's code may run.
  [[nodiscard]] Call enter() { return {Sync::innermost_call(), this}; }
  [[nodiscard]] detail::Move begin_move(Patience patience) {
    return {Sync::innermost_call(), this, patience};
  }
  [[nodiscard]] detail::Loan& lend(EntryId id) { return Sync::loans().open(this, number(id)); }

  Entry& entry_of(EntryId id) { return slots_[id]; }

  /// What the sizes count from.
  EntryId base() { return start(); }
  std::size_t special_limit() { return sizes_.special; }

  bool in_range(EntryId id, std::size_t size) {
    const EntryId lowest = start();
    return id >= lowest && id < end_of(lowest, size);
  }

  // A setter's steps.

  SetResult set_up_to(this auto& self, std::size_t size, EntryId id, Value& value) {
    Call call = self.enter();
    return call.run(SetResult::out_of_range,
                    [&] { return self.set_within(call, size, id, value); });
  }

  SetResult set_copy(this auto& self, std::size_t size, EntryId id, const Value& value) {
    Call call = self.enter();
    return call.run(SetResult::out_of_range, [&] {
      Value copy = value;
      call.check();
      return self.set_within(call, size, id, copy);
    });
  }

  // A reader's steps.

  std::expected<Entry*, GetResult> find_and_pin(this auto& self, EntryId id) {
    if (!self.may_get(id)) return std::unexpected(GetResult::out_of_range);
    Entry& entry = self.entry_of(id);
    if (!self.pin(entry)) return std::unexpected(GetResult::not_found);
    if (!self.keep_pin(entry, id)) return std::unexpected(GetResult::out_of_range);
    return &entry;
  }

  bool may_get(this auto& self, EntryId id) { return self.in_range(id, self.sizes_.special); }

  /// Takes a reference to the entry's values, unless it has none.
  /// A count of 0 means that the chain is absent or being freed: it must not be raised from there.
  bool pin(Entry& entry) {
    // seq_cst: a set that has returned is seen.
    auto seen = entry.word.load(std::memory_order_seq_cst);
    while (entry_word::count(seen) > 0) {
      // Acquire: if the slot has passed to a later id, keep_pin() must see that start has risen.
      if (entry.word.compare_exchange_weak(seen, seen + entry_word::one, std::memory_order_acquire))
        return true;
    }
    return false;
  }

  /// Since the range check the slot may have passed to `id + slots`, and we have pinned that.
  bool keep_pin(this auto& self, Entry& entry, EntryId id) {
    if (id >= self.start()) return true;
    self.unpin(entry);
    return false;
  }

  const Node* newest(Entry& entry) {
    // Its acquire pairs with the append of that value. seq_cst: an overwrite that returned is seen.
    return entry.tail.load(std::memory_order_seq_cst);
  }

  /// Never frees. Only a mover does.
  void unpin(Entry& entry) {
    // Release pairs with the mover that takes the count to 0: our reads end before it frees.
    entry.word.fetch_sub(entry_word::one, std::memory_order_release);
  }

  EntryId find_end(this auto& self) {
    for (;;) {
      const EntryId base = self.base();
      const EntryId lowest = self.start();
      EntryId end = end_of(base, self.sizes_.special);
      while (end > lowest && !self.is_set(one_before(end))) end = one_before(end);
      // If the base stood still, no slot that we looked at has passed to a later id.
      if (self.base() == base) return std::max(end, self.start());
    }
  }

  // A mover's steps.

  MoveResult move(this auto& self, Patience patience) {
    detail::Move move = self.begin_move(patience);
    // From inside a rule, it would wait for the pin or the lock that the rule runs under.
    if (Call* outer = move.enclosing()) {
      outer->was_asked_again = true;
      return {.would_wait_for_itself = true};
    }
    // Of two threads that each let an entry slide and then move, one must see both entries.
    Sync::fence();
    return move.run<MoveResult>(move, [&]() -> MoveResult {
      while (self.slide_and_see(move)) {
      }
      return move;
    });
  }

  /// Returns whether there may be more to slide already.
  bool slide_and_see(this auto& self, detail::Move& move) {
    const std::size_t before = move.slid;
    self.slide(move);
    if (move.would_wait_for_itself) return self.was_handed_over(move);
    return std::exchange(move.was_asked_again, false) && move.slid > before;
  }

  /// The lowest id that this thread holds a handle to.
  EntryId lowest_held() {
    const detail::Loan* loan = Sync::loans().lowest(this);
    return loan == nullptr ? end_of_ids : EntryId{loan->item()};
  }

  /// The handle that stopped a move may be on its way to another thread, and then it is waited for.
  [[gnu::noinline]] bool was_handed_over(detail::Move& move) {
    if (move.gives_up() || move.was_in_a_circle) return false;
    detail::Loan* loan = Sync::loans().lowest(this);
    if (loan != nullptr && !Sync::loans().await_handover(*loan, Sync::handover_time)) return false;
    move.would_wait_for_itself = false;
    return true;
  }

  /// Runs `look` on the entry's newest value, pinned as by any reader. False if it has none.
  bool while_pinned(this auto& self, Call& call, EntryId id, auto look) {
    const auto pinned = self.find_and_pin(id);
    if (!pinned) return false;
    call.run_then([&] { look(*self.newest(**pinned)); }, [&] { self.unpin(**pinned); });
    return true;
  }

  Sight look_at(this auto& self, Call& call, EntryId id) {
    self.slots_.will_write_after(id);
    Sight sight = Sight::absent;
    self.while_pinned(call, id, [&](const Node& newest) {
      sight = self.chains_->can_slide(call, id, newest) ? Sight::can_slide : Sight::must_stay;
    });
    return sight;
  }

  /// For an entry that a reader holds. Returns whether to try it again.
  bool wait_unless_ours(this auto& self, detail::Move& move, EntryId id) {
    if (move.gives_up()) return false;
    move.would_wait_for_itself = self.lowest_held() == id;
    if (!move.would_wait_for_itself) self.wait_for_readers(id);
    return !move.would_wait_for_itself;
  }

  /// Takes the count from 1 to 0, after which nobody can pin. Fails if a reader holds the entry.
  bool take_last_count(EntryId id, std::uint64_t flags) {
    auto unread = entry_word::one | flags;
    // Acquire pairs with unpin().
    return entry_of(id).word.compare_exchange_strong(unread, flags, std::memory_order_acquire);
  }

  /// "Or less" and "slid out", as another mover may get there first.
  void wait_for_readers(EntryId id) {
    Entry& entry = entry_of(id);
    Sync::wait_until({"readers", number(id)}, [&] { return count_of(entry) <= 1 || id < start(); });
  }

  void raise_start(EntryId to) {
    // Its release pairs with start(): whoever may use the slot again sees it clean.
    // seq_cst keeps the move ahead of whatever its caller loads next.
    start_.store(to, std::memory_order_seq_cst);
  }

  void clean(Call& call, Entry& entry, EntryId /*id*/) { chains_->free_chain(call, entry); }

  static std::uint64_t count_of(Entry& entry) {
    return entry_word::count(entry.word.load(std::memory_order_relaxed));
  }

  /// One that is sliding out has a count of 0 already, but is still in use.
  bool is_set(EntryId id) { return (word_of(id) & ~entry_word::locked) != 0; }

  std::uint64_t word_of(EntryId id) {
    // seq_cst: a set that has returned is seen, and whoever sees an entry gone sees that start has
    // risen.
    return entry_of(id).word.load(std::memory_order_seq_cst);
  }

  static WindowSizes checked(WindowSizes sizes) {
    if (sizes.common == 0 || sizes.common > sizes.special)
      throw std::invalid_argument("a window needs 1 <= common size <= special size");
    return sizes;
  }

  const WindowSizes sizes_;
  const EntryId first_;
  std::unique_ptr<Chains> chains_;
  const Slots<Entry> slots_;
  alignas(cache_line) typename Sync::template Atomic<EntryId> start_{{"start"}, first_};
};

}  // namespace ringside
