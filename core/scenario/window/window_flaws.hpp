/// The sliding window's wrong steps. Each replaces one function of the library.
#pragma once

#include <ringside/window/window.hpp>

namespace ringside::scenario {

enum class WindowFlaw : std::uint8_t {
  none,
  check_then_pin,
  no_recheck,
  retry_leak,
  overwrite_counts,
  reader_frees,
  wait_locked,
  test_then_lock,
  stays_locked,
  stale_target,
  get_ahead,
  unordered_publish,
  null_first,
  no_reserve,
};

/// `Scheme` is one of the library's three. A step that it lacks is never called, nor compiled.
template <class Scheme>
class FlawedWindow : public Scheme {
 public:
  using Scheme::start;
  using typename Scheme::Entry;

  template <class Rules>
  FlawedWindow(WindowSizes sizes, Rules rules, WindowFlaw flaw)
      : Scheme(sizes, rules), flaw_(flaw) {}

  bool pin(Entry& entry) {
    return has(WindowFlaw::check_then_pin) ? check_then_pin(entry) : Scheme::pin(entry);
  }
  bool keep_pin(Entry& entry, EntryId id) {
    if (has(WindowFlaw::no_recheck)) return no_recheck();
    return has(WindowFlaw::retry_leak) ? retry_leak(id) : Scheme::keep_pin(entry, id);
  }
  void unpin(Entry& entry) {
    has(WindowFlaw::reader_frees) ? reader_frees(entry) : Scheme::unpin(entry);
  }
  void count_window(Entry& entry, bool appended) {
    if (has(WindowFlaw::overwrite_counts) && appended) return overwrite_counts(entry, 0);
    Scheme::count_window(entry, appended);
  }
  void unlock_in_use(Entry& entry, bool first_value) {
    if (has(WindowFlaw::overwrite_counts) && !first_value) {
      return overwrite_counts(entry, entry_word::locked);
    }
    Scheme::unlock_in_use(entry, first_value);
  }
  bool take_last_count(EntryId id, std::uint64_t flags) {
    return has(WindowFlaw::wait_locked) ? wait_locked(id, flags)
                                        : Scheme::take_last_count(id, flags);
  }
  bool try_lock(Entry& entry, std::uint64_t dropped) {
    return has(WindowFlaw::test_then_lock) ? test_then_lock(entry, dropped)
                                           : Scheme::try_lock(entry, dropped);
  }
  SetResult refuse(Entry& entry) {
    return has(WindowFlaw::stays_locked) ? stays_locked() : Scheme::refuse(entry);
  }
  bool claim_range(EntryId& from, EntryId target) {
    return has(WindowFlaw::stale_target) ? stale_target(from, target)
                                         : Scheme::claim_range(from, target);
  }
  bool may_get(EntryId id) {
    constexpr bool has_last_start = requires(Scheme window) { window.last_start(); };
    return has_last_start && has(WindowFlaw::get_ahead) ? get_ahead(id) : Scheme::may_get(id);
  }
  void await_turn(EntryId from) {
    has(WindowFlaw::unordered_publish) ? unordered_publish() : Scheme::await_turn(from);
  }
  void leave_behind(Entry& entry, EntryId id) {
    has(WindowFlaw::null_first) ? null_first(entry, id) : Scheme::leave_behind(entry, id);
  }
  std::size_t special_limit() {
    return has(WindowFlaw::no_reserve) ? no_reserve() : Scheme::special_limit();
  }

 protected:
  using Scheme::self;

 private:
  [[nodiscard]] bool has(WindowFlaw flaw) const { return __builtin_expect(flaw_ == flaw, 0) != 0; }

  bool check_then_pin(Entry& entry) {
    if (entry_word::count(entry.word.load(std::memory_order_seq_cst)) == 0) return false;
    // By now a mover may have taken the count to 0 and freed the chain.
    entry.word.fetch_add(entry_word::one, std::memory_order_seq_cst);
    return true;
  }

  bool no_recheck() {
    // The id was in range when we began, but this slot may hold `id + slots` by now.
    return true;
  }

  bool retry_leak(EntryId id) {
    // When this is false we leave, and our pin stays.
    return id >= start();
  }

  void overwrite_counts(Entry& entry, std::uint64_t lock_held) {
    // One reference for each value, but a mover only ever gives up one.
    entry.word.fetch_add(entry_word::one - lock_held, std::memory_order_seq_cst);
  }

  void reader_frees(Entry& entry) {
    const auto before = entry.word.fetch_sub(entry_word::one, std::memory_order_acq_rel);
    // "The last one out frees it", and the mover that is waiting for 0 does too.
    if (entry_word::count(before) > 1) return;
    detail::Call call = this->enter();
    this->chains_->free_chain(call, entry);
  }

  bool wait_locked(EntryId id, std::uint64_t flags) {
    // We still hold our lock, which the reader may need before it lets go.
    this->wait_for_readers(id);
    return Scheme::take_last_count(id, flags);
  }

  bool test_then_lock(Entry& entry, std::uint64_t dropped) {
    if (entry_word::is_locked(entry.word.load(std::memory_order_acquire))) return false;
    // Another thread may have passed the same test.
    entry.word.fetch_or(entry_word::locked, std::memory_order_acquire);
    if (dropped > 0) entry.word.fetch_sub(dropped * entry_word::one, std::memory_order_acquire);
    return true;
  }

  SetResult stays_locked() {
    // An early return, with the entry still LOCKED.
    return SetResult::refused;
  }

  bool stale_target(EntryId& from, EntryId target) {
    // Another mover may have taken start beyond our target since we scanned.
    from = this->start_.exchange(target, std::memory_order_seq_cst);
    return true;
  }

  bool get_ahead(EntryId id) {
    // The slots from last_start to start still hold the ids of a lap ago.
    const EntryId lowest = start();
    return id >= lowest && id - lowest < this->sizes_.special;
  }

  void unordered_publish() {
    // An earlier mover may still be cleaning, and our store to last_start will vouch for it too.
  }

  void null_first(Entry& entry, EntryId id) {
    self().unlock_empty(entry);
    // Here the entry is free, and its id is still in range.
    self().raise_start(id + 1);
  }

  std::size_t no_reserve() {
    // The sync barrier gets no more room than the pending entries that fill the window.
    return this->sizes_.common;
  }

  WindowFlaw flaw_;
};

}  // namespace ringside::scenario
