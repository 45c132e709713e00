/// What the three schemes share: set, get, revert, and the parts of a move.
/// window.hpp has the contract.
#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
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

template <class Value, class Rules, class Sync, class Self>
class WindowBase {
 public:
  using Entry = WindowEntry<Value, Sync>;
  using Node = typename Entry::Node;
  using Handle = ValueHandle<WindowBase, Sync>;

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
  SetResult set(EntryId id, Value&& value) { return set_up_to(sizes_.common, id, value); }
  SetResult set_common(EntryId id, Value&& value) { return set(id, std::move(value)); }
  SetResult set_special(EntryId id, Value&& value) {
    return set_up_to(self().special_limit(), id, value);
  }
  SetResult set(EntryId id, const Value& value)
    requires std::copy_constructible<Value>
  {
    return set_copy(sizes_.common, id, value);
  }
  SetResult set_common(EntryId id, const Value& value)
    requires std::copy_constructible<Value>
  {
    return set_copy(sizes_.common, id, value);
  }
  SetResult set_special(EntryId id, const Value& value)
    requires std::copy_constructible<Value>
  {
    return set_copy(self().special_limit(), id, value);
  }

  [[nodiscard]] Handle get(EntryId id) {
    const auto pinned = find_and_pin(id);
    if (!pinned) return Handle(pinned.error());
    return Handle(*this, **pinned, self().newest(**pinned), Sync::loans().open(this, number(id)));
  }

  /// Slides out entries until one is empty or `can_slide` refuses it, and returns how many.
  /// It waits for their readers, but stops at a handle that the caller holds.
  std::size_t move_forward() { return move_and_report().slid; }
  /// The same, and says whether that is why it stopped.
  MoveResult move_and_report() { return move(Patience::wait); }
  /// The same, but it stops at an entry that a reader holds, or another mover is looking at. In
  /// scheme 2 it can still wait: for a reader that comes after its scan, or for an earlier mover.
  std::size_t try_move_forward() { return move(Patience::give_up).slid; }

  /// The lowest id inside.
  [[nodiscard]] EntryId start() const {
    // seq_cst: get() stores its pin and loads this, while scheme 2's mover does the reverse.
    // Explore cannot see this, as its loads are never stale.
    return start_.load(std::memory_order_seq_cst);
  }

  /// One past the highest id that is set. It looks at each entry, from the top down, so it may
  /// miss a set that has not returned before it is called.
  [[nodiscard]] EntryId end() {
    for (;;) {
      const EntryId base = self().base();
      const EntryId lowest = start();
      EntryId end = end_of(base, sizes_.special);
      while (end > lowest && !self().is_set(EntryId{number(end) - 1})) {
        end = EntryId{number(end) - 1};
      }
      // If the base stood still, no slot that we looked at has passed to a later id.
      if (self().base() == base) return std::max(end, start());
    }
  }

  [[nodiscard]] WindowSizes sizes() const { return sizes_; }

 protected:
  friend Handle;
  using Call = detail::Call;
  using Chains = detail::Chains<Value, Rules, Sync>;
  enum class Patience : std::uint8_t { wait, give_up };

  /// A move in progress.
  struct Move : Call, MoveResult {
    Move(WindowBase& window, Patience given)
        : Call(Sync::innermost_call(), &window), patience(given) {}
    const Patience patience;
    bool was_in_a_circle = false;
  };

  /// A mover's pin on an entry, while it asks `can_slide`.
  class Look {
   public:
    Look(WindowBase& window, const Call& call, Entry& entry)
        : newest(window.self().newest(entry)), window_(window), call_(call), entry_(entry) {}
    Look(const Look&) = delete;
    Look& operator=(const Look&) = delete;
    ~Look() {
      if (!call_.is_destroyed()) window_.revert(entry_);
    }

    const Node* const newest;

   private:
    WindowBase& window_;
    const Call& call_;
    Entry& entry_;
  };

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

  Self& self() { return static_cast<Self&>(*this); }

  /// Begins a call, in which the user's code may run.
  [[nodiscard]] Call enter() { return {Sync::innermost_call(), this}; }

  Entry& entry_of(EntryId id) { return slots_[id]; }

  /// What the sizes count from.
  EntryId base() { return start(); }
  std::size_t special_limit() { return sizes_.special; }

  bool in_range(EntryId id, std::size_t size) {
    const EntryId lowest = start();
    return id >= lowest && id < end_of(lowest, size);
  }

  SetResult set_up_to(std::size_t size, EntryId id, Value& value) {
    Call call = enter();
    return call.run(SetResult::out_of_range,
                    [&] { return self().set_within(call, size, id, value); });
  }

  SetResult set_copy(std::size_t size, EntryId id, const Value& value) {
    Call call = enter();
    return call.run(SetResult::out_of_range, [&] {
      Value copy = value;
      call.check();
      return self().set_within(call, size, id, copy);
    });
  }

  std::expected<Entry*, GetResult> find_and_pin(EntryId id) {
    if (!self().may_get(id)) return std::unexpected(GetResult::out_of_range);
    Entry& entry = entry_of(id);
    if (!self().pin(entry)) return std::unexpected(GetResult::not_found);
    if (!self().keep_pin(entry, id)) return std::unexpected(GetResult::out_of_range);
    return &entry;
  }

  bool may_get(EntryId id) { return self().in_range(id, sizes_.special); }

  /// Takes a reference to the entry's values, unless it has none.
  /// A count of 0 means that the chain is absent or being freed: it must not be raised from there.
  bool pin(Entry& entry) {
    // seq_cst: a set that has returned is seen. Explore cannot see this: no load is stale there.
    auto seen = entry.word.load(std::memory_order_seq_cst);
    while (entry_word::count(seen) > 0) {
      // seq_cst pairs with the mover's raising of start: it sees our pin, or we see its start.
      // Explore cannot see this, as its loads are never stale.
      if (entry.word.compare_exchange_weak(seen, seen + entry_word::one, std::memory_order_seq_cst))
        return true;
    }
    return false;
  }

  /// Since the range check the slot may have passed to `id + slots`, and we have pinned that.
  bool keep_pin(Entry& entry, EntryId id) {
    if (id >= start()) return true;
    self().unpin(entry);
    return false;
  }

  const Node* newest(Entry& entry) {
    // Its acquire pairs with the append of that value. seq_cst: an overwrite that returned is seen.
    return entry.tail.load(std::memory_order_seq_cst);
  }

  void revert(Entry& entry) { self().unpin(entry); }

  /// Never frees. Only a mover does.
  void unpin(Entry& entry) {
    // Release pairs with the mover that takes the count to 0: our reads end before it frees.
    entry.word.fetch_sub(entry_word::one, std::memory_order_release);
  }

  MoveResult move(Patience patience) {
    Move move(*this, patience);
    // From inside a rule, it would wait for the pin or the lock that the rule runs under.
    if (Call* outer = move.enclosing()) {
      outer->was_asked_again = true;
      return {.would_wait_for_itself = true};
    }
    // Of two threads that each let an entry slide and then move, one must see both entries.
    Sync::fence();
    return move.template run<MoveResult>(move, [&]() -> MoveResult {
      for (bool again = true; again;) {
        const std::size_t before = move.slid;
        self().slide(move);
        again = move.would_wait_for_itself
                    ? was_handed_over(move)
                    : std::exchange(move.was_asked_again, false) && move.slid > before;
      }
      return move;
    });
  }

  /// The lowest id that this thread holds a handle to.
  EntryId lowest_held() {
    const detail::Loan* loan = Sync::loans().lowest(this);
    return loan == nullptr ? end_of_ids : EntryId{loan->item()};
  }

  /// The handle that stopped a move may be on its way to another thread, and then it is waited for.
  [[gnu::noinline]] bool was_handed_over(Move& move) {
    if (move.patience == Patience::give_up || move.was_in_a_circle) return false;
    detail::Loan* loan = Sync::loans().lowest(this);
    if (loan != nullptr && !Sync::loans().await_handover(*loan, Sync::handover_time)) return false;
    move.would_wait_for_itself = false;
    return true;
  }

  /// For steps that leave the window broken if they are left half done, and can be begun again.
  template <class Steps>
  static void even_if_cancelled(Call& call, Steps steps) {
    try {
      steps();
    } catch (...) {
      try {
        if (detail::is_cancellation() && !call.is_destroyed()) steps();
      } catch (const detail::Destroyed&) {  // NOLINT(bugprone-empty-catch): nothing is left.
      }
      throw;
    }
  }

  /// Below this size, working ahead costs more than it saves.
  [[nodiscard]] bool is_large() const { return sizes_.special >= 256; }

  /// Ids are mostly used in order, and 12 ahead is the same thread's if 1, 2, 3, 4 or 6 take turns.
  void look_ahead(EntryId id) {
    if (is_large()) will_write(&entry_of(id + 12));
  }

  enum class Sight : std::uint8_t { can_slide, must_stay, absent };

  /// In schemes 1 and 3 a mover looks at an entry as any reader would.
  Sight look_at(const Call& call, EntryId id) {
    look_ahead(id);
    const auto pinned = find_and_pin(id);
    if (!pinned) return Sight::absent;
    const Look look(*this, call, **pinned);
    return chains_->can_slide(call, id, *look.newest) ? Sight::can_slide : Sight::must_stay;
  }

  /// For an entry that a reader holds. Returns whether to try it again.
  bool wait_unless_ours(Move& move, EntryId id) {
    if (move.patience == Patience::give_up) return false;
    move.would_wait_for_itself = self().lowest_held() == id;
    if (!move.would_wait_for_itself) wait_for_readers(id);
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
    // Explore cannot see this, as a lock orders them too; seq_cst keeps start() from being stale.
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
    // risen. Explore cannot see this, as its loads are never stale.
    return entry_of(id).word.load(std::memory_order_seq_cst);
  }

  static WindowSizes checked(WindowSizes sizes) {
    if (sizes.common == 0 || sizes.common > sizes.special) {
      throw std::invalid_argument("a window needs 1 <= common size <= special size");
    }
    return sizes;
  }

  const WindowSizes sizes_;
  const EntryId first_;
  std::unique_ptr<Chains> chains_;
  const Slots<Entry> slots_;
  alignas(cache_line) typename Sync::template Atomic<EntryId> start_{{"start"}, first_};
};

}  // namespace ringside
