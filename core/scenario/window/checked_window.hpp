/// The sliding window, with its promises checked around its steps. It never asks which flaw is on.
#pragma once

#include <algorithm>
#include <deque>
#include <format>
#include <type_traits>

#include "engine/by_result.hpp"
#include "engine/ghost.hpp"
#include "engine/probes.hpp"
#include "scenario/window/log_value.hpp"
#include "scenario/window/window_flaws.hpp"
#include "scenario/window/window_picture.hpp"

namespace ringside::scenario {

template <class World>
struct LogRules {
  World* world;

  [[nodiscard]] bool can_overwrite(const LogValue& old, const LogValue& fresh) const {
    if (old.id != fresh.id) [[unlikely]] {
      engine::fail("slot-not-clean", Label{"id", number(fresh.id)},
                   "id {} is being set in a slot that still holds id {}", number(fresh.id),
                   number(old.id));
    }
    fresh.version = old.version + 1;
    world->player().version_left = old.pending ? fresh.version : old.version;
    return old.pending;
  }
  [[nodiscard]] bool can_slide(EntryId /*id*/, const LogValue& value) const {
    return !value.pending;
  }
  void release(LogValue& /*value*/) const { ++world->player().counts.released; }
};

template <int Scheme, class Rules, class Sync, class Derived>
using WindowScheme = std::conditional_t<
    Scheme == 1, WindowScheme1<LogValue, Rules, Sync, Derived>,
    std::conditional_t<Scheme == 2, WindowScheme2<LogValue, Rules, Sync, Derived>,
                       WindowScheme3<LogValue, Rules, Sync, Derived>>>;

template <int Scheme, class Sync, class World>
class CheckedWindow
    : public FlawedWindow<
          WindowScheme<Scheme, LogRules<World>, Sync, CheckedWindow<Scheme, Sync, World>>> {
  using Base = FlawedWindow<WindowScheme<Scheme, LogRules<World>, Sync, CheckedWindow>>;
  using Call = detail::Call;
  using typename Base::Move;

 public:
  using typename Base::Entry;
  using typename Base::Node;

  /// What the checks know of one slot.
  struct Ledger {
    explicit Ledger(std::size_t slot)
        : newest({"newest", slot}), cleaned({"cleaned", slot}), owner({"owner", slot}) {}
    engine::Ghost<std::uint64_t> newest;   ///< The highest rank that a returned set has left here.
    engine::Ghost<std::uint64_t> cleaned;  ///< One past the last id whose chain was freed.
    engine::Ghost<ThreadId> owner;
  };

  CheckedWindow(World& world, WindowSizes sizes, WindowFlaw flaw)
      : Base(sizes, LogRules<World>{&world}, flaw), world_(world) {
    for (std::size_t slot = 0; slot < sizes.special; ++slot) ledgers_.emplace_back(slot);
  }

  [[nodiscard]] std::size_t slot_of(EntryId id) { return slot_of(this->entry_of(id)); }
  [[nodiscard]] const Entry& entry_at(std::size_t slot) const { return this->slots_.all()[slot]; }
  [[nodiscard]] Ledger& ledger_at(std::size_t slot) { return ledgers_[slot]; }

  [[nodiscard]] EntryId peek_start() const { return engine::peek(this->start_); }
  [[nodiscard]] EntryId peek_base() const {
    if constexpr (Scheme == 2) {
      return engine::peek(this->last_start_);
    } else {
      return peek_start();
    }
  }

  /// As peek_base(), for a check that keeps it beyond this step.
  [[nodiscard]] EntryId note_base() const {
    const EntryId base = peek_base();
    engine::looks_at({Scheme == 2 ? "last_start" : "start"}, number(base));
    return base;
  }

  /// In schemes 1 and 3 an id has slid out once its count is taken, just before `start` rises.
  [[nodiscard]] bool may_have_slid(EntryId id) const {
    return taking_.get() > 0 || taken_.get() > number(id) || peek_start() > id;
  }

  bool in_range(EntryId id, std::size_t size) {
    return engine::by_result([&] { return Base::in_range(id, size); });
  }
  bool keep_pin(Entry& entry, EntryId id) {
    return engine::by_result([&] { return Base::keep_pin(entry, id); });
  }
  auto look_at(const Call& call, EntryId id) {
    return engine::by_result([&] { return Base::look_at(call, id); });
  }
  EntryId scan(Move& move, EntryId from) {
    return engine::by_result([&] { return Base::scan(move, from); });
  }

  void slide(Move& move) {
    Base::slide(move);
    if (move.would_wait_for_itself) world_.met_own_handle.store(true, std::memory_order_relaxed);
  }

  // Steps that a run in format 1 does not have.
  EntryId lowest_held() { return engine::as_in_format_1() ? end_of_ids : Base::lowest_held(); }
  bool was_taken(Move& move, EntryId id) {
    return !engine::as_in_format_1() &&
           engine::by_result([&] { return Base::was_taken(move, id); });
  }
  bool is_ours_sliding(EntryId id) { return engine::as_in_format_1() || Base::is_ours_sliding(id); }

  bool pin(Entry& entry) {
    const bool pinned = engine::by_result([&] { return Base::pin(entry); });
    if (pinned) world_.player().pins.push_back(slot_of(entry));
    return pinned;
  }

  void unpin(Entry& entry) {
    engine::by_result([&] { Base::unpin(entry); });
    auto& pins = world_.player().pins;
    // When the run is torn down, the caretaker reverts the handles of others.
    const auto found = std::ranges::find(pins, slot_of(entry));
    if (found != pins.end()) pins.erase(found);
  }

  const Node* newest(Entry& entry) {
    const Node* node = Base::newest(entry);
    if (node != nullptr) [[likely]]
      return node;
    engine::fail("use-after-free", place(entry), "a get has pinned an entry whose chain was freed");
    return &entry.first;
  }

  bool try_lock(Entry& entry, std::uint64_t dropped) {
    if (!engine::by_result([&] { return Base::try_lock(entry, dropped); })) return false;
    const ThreadId me = engine::observer().id();
    if (ledgers_[slot_of(entry)].owner.exchange(me) != ThreadId{}) {
      engine::fail("two-owners", place(entry), "two threads have the same entry LOCKED");
    }
    world_.player().locked_slot = slot_of(entry);
    return true;
  }
  void unlock(Entry& entry) {
    disown(entry, [&] { Base::unlock(entry); });
  }
  void unlock_in_use(Entry& entry, bool first_value) {
    disown(entry, [&] { Base::unlock_in_use(entry, first_value); });
  }
  void unlock_empty(Entry& entry) {
    disown(entry, [&] { Base::unlock_empty(entry); });
  }

  bool append(Call& call, Entry& entry, EntryId id, LogValue& value) {
    if (ledgers_[slot_of(entry)].cleaned.get() > number(id)) {
      engine::fail("set-after-slide", place(entry),
                   "a set lands in id {}, which has slid out and been cleaned", number(id));
    }
    auto& player = world_.player();
    player.end = std::max(player.end, id + 1);
    return Base::append(call, entry, id, value);
  }

  void clean(Call& call, Entry& entry, EntryId id) {
    ledgers_[slot_of(entry)].cleaned.set(number(id) + 1);
    engine::by_result([&] { Base::clean(call, entry, id); });
  }

  bool take_last_count(EntryId id, std::uint64_t flags) {
    engine::as_next_step_begins([this] { taking_.add(1); });
    const bool taken = engine::by_result([&] { return Base::take_last_count(id, flags); });
    if (taken) taken_.raise_to(number(id) + 1);
    taking_.add(-1);
    return taken;
  }

  bool claim_range(EntryId& from, EntryId target) {
    const bool claimed = Base::claim_range(from, target);
    if (claimed && target < from) engine::observer().fail(fell("start", from, target));
    return claimed;
  }

  [[nodiscard, gnu::noinline]] static engine::Violation fell(const char* name, EntryId from,
                                                             EntryId to) {
    return {"start-fell",
            std::format("{} has moved backwards, from {} to {}", name, number(from), number(to)),
            Label{name}};
  }

  engine::Ghost<EntryId> end_of_sets{{"end"}};

 private:
  [[nodiscard]] std::size_t slot_of(const Entry& entry) const {
    return static_cast<std::size_t>(&entry - this->slots_.all().data());
  }
  [[nodiscard]] Label place(const Entry& entry) const { return {"entry", slot_of(entry)}; }

  template <class Unlock>
  void disown(Entry& entry, Unlock unlock) {
    engine::as_next_step_begins([&] { ledgers_[slot_of(entry)].owner.set({}); });
    engine::by_result(unlock);
    world_.player().locked_slot.reset();
  }

  World& world_;
  std::deque<Ledger> ledgers_;
  alignas(cache_line) engine::Ghost<int> taking_{{"taking"}};
  engine::Ghost<std::uint64_t> taken_{{"taken"}};
};

}  // namespace ringside::scenario
