/// The sliding window, with its promises checked around its steps. It never asks which flaw is on.
#pragma once

#include <algorithm>
#include <deque>
#include <format>
#include <type_traits>

#include "engine/observed/ghost.hpp"
#include "engine/observed/probes.hpp"
#include "structures/window/log_value.hpp"
#include "structures/window/window_flaws.hpp"
#include "structures/window/window_picture.hpp"

namespace ringside::core {

template <class World>
struct LogRules {
  World* world;

  [[nodiscard]] bool can_overwrite(const LogValue& old, const LogValue& fresh) const {
    if (old.id != fresh.id) [[unlikely]] {
      engine::fail(window_violation("slot-not-clean"), Label{"id", number(fresh.id)},
                   "id {} is being set in a slot that still holds id {}", number(fresh.id),
                   number(old.id));
    }
    fresh.version = old.version + 1;
    world->player().version_left = old.pending ? fresh.version : old.version;
    return old.pending;
  }
  [[nodiscard]] bool can_slide(EntryId id, const LogValue& value) const {
    if (!value.pending) return true;
    const auto* allowance = world->allowance(number(id));
    return allowance != nullptr && allowance->load(std::memory_order_acquire);
  }
  void release(LogValue& /*value*/) const { ++world->player().counts.released; }
};

template <int Scheme, class Rules, class Sync>
using WindowScheme =
    std::conditional_t<Scheme == 1, WindowScheme1<LogValue, Rules, Sync>,
                       std::conditional_t<Scheme == 2, WindowScheme2<LogValue, Rules, Sync>,
                                          WindowScheme3<LogValue, Rules, Sync>>>;

template <int Scheme, class Sync, class World>
class CheckedWindow : public with_window_flaws<WindowScheme<Scheme, LogRules<World>, Sync>> {
  using Base = with_window_flaws<WindowScheme<Scheme, LogRules<World>, Sync>>;
  using Call = detail::Call;
  using Move = detail::Move;

 public:
  using Entry = WindowEntry<LogValue, Sync>;
  static constexpr int scheme = Scheme;

  /// What the checks know of one slot.
  struct Ledger {
    explicit Ledger(std::size_t slot)
        : newest({"newest", slot}), cleaned({"cleaned", slot}), owner({"owner", slot}) {}
    engine::Ghost<std::uint64_t> newest;   ///< The highest rank that a returned set has left here.
    engine::Ghost<std::uint64_t> cleaned;  ///< One past the last id whose chain was freed.
    engine::Ghost<ThreadId> owner;
  };

  CheckedWindow(World& world, WindowSizes sizes, const Flaw* flaw)
      : Base(flaw, sizes, LogRules<World>{&world}), world_(world) {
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
  auto look_at(Call& call, EntryId id) {
    return engine::by_result([&] { return Base::look_at(call, id); });
  }
  EntryId scan(Move& move, EntryId from) {
    return engine::by_result([&] { return Base::scan(move, from); });
  }

  void slide(Move& move) {
    if constexpr (Scheme == 2) {
      if (engine::as_in_format_1() && this->sizes().special >= 256) return slide_as_it_did(move);
    }
    Base::slide(move);
    if (move.would_wait_for_itself) world_.met_own_handle.store(true, std::memory_order_relaxed);
  }

  // Steps that a run in format 1 does not have.
  EntryId lowest_held() { return engine::as_in_format_1() ? end_of_ids : Base::lowest_held(); }
  bool was_taken(Move& move, EntryId id) {
    return !engine::as_in_format_1() &&
           engine::by_result([&] { return Base::was_taken(move, id); });
  }
  bool is_ours_sliding(EntryId id) {
    const engine::Purpose purpose(WindowPurpose::end);
    return engine::as_in_format_1() || Base::is_ours_sliding(id);
  }

  bool pin(Entry& entry) {
    const engine::Purpose purpose(WindowPurpose::pin);
    const bool pinned = engine::retrying([&] { return Base::pin(entry); });
    if (pinned) world_.player().pins.push_back(slot_of(entry));
    return pinned;
  }

  void unpin(Entry& entry) {
    const engine::Purpose purpose(WindowPurpose::unpin);
    engine::by_result([&] { Base::unpin(entry); });
    auto& pins = world_.player().pins;
    // When the run is torn down, the caretaker reverts the handles of others.
    const auto found = std::ranges::find(pins, slot_of(entry));
    if (found != pins.end()) pins.erase(found);
  }

  const typename Entry::Node* newest(Entry& entry) {
    const engine::Purpose purpose(WindowPurpose::newest);
    const auto* node = Base::newest(entry);
    if (engine::as_in_format_1()) world_.player().last_look = {&entry, node};
    if (node != nullptr) [[likely]]
      return node;
    engine::fail(window_violation("use-after-free"), place(entry),
                 "a get has pinned an entry whose chain was freed");
    return &entry.first;
  }

  bool try_lock(Entry& entry, std::uint64_t dropped) {
    if (!engine::retrying([&] { return Base::try_lock(entry, dropped); })) return false;
    const ThreadId me = engine::observer().id();
    if (ledgers_[slot_of(entry)].owner.exchange(me) != ThreadId{})
      engine::fail(window_violation("two-owners"), place(entry),
                   "two threads have the same entry LOCKED");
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
      engine::fail(window_violation("set-after-slide"), place(entry),
                   "a set lands in id {}, which has slid out and been cleaned", number(id));
    }
    auto& player = world_.player();
    player.end = std::max(player.end, id + 1);
    return Base::append(call, entry, id, value);
  }

  void count_window(Entry& entry, bool appended) {
    const engine::Purpose purpose(WindowPurpose::count);
    Base::count_window(entry, appended);
  }

  void clean(Call& call, Entry& entry, EntryId id) {
    const engine::Purpose purpose(WindowPurpose::clean);
    ledgers_[slot_of(entry)].cleaned.set(number(id) + 1);
    engine::by_result([&] { Base::clean(call, entry, id); });
  }

  bool take_last_count(EntryId id, std::uint64_t flags) {
    const engine::Purpose purpose(WindowPurpose::take);
    const bool is_timed = engine::has_one_clock();
    engine::by_the_clock([this] { taking_.add(1); });
    const bool taken = engine::by_result([&] { return Base::take_last_count(id, flags); });
    if (is_timed && taken) taken_.raise_to(number(id) + 1);
    if (is_timed) taking_.add(-1);
    return taken;
  }

  bool claim_range(EntryId& from, EntryId target) {
    const bool claimed = Base::claim_range(from, target);
    if (claimed && target < from) engine::observer().fail(fell("start", from, target));
    return claimed;
  }

  [[nodiscard, gnu::noinline]] static engine::Violation fell(const char* name, EntryId from,
                                                             EntryId to) {
    return {window_violation("start-fell"),
            std::format("{} has moved backwards, from {} to {}", name, number(from), number(to)),
            Label{name}};
  }

  engine::Ghost<EntryId> end_of_sets{{"end"}};

 private:
  [[nodiscard]] std::size_t slot_of(const Entry& entry) const {
    return static_cast<std::size_t>(&entry - this->slots_.all().data());
  }
  [[nodiscard]] Label place(const Entry& entry) const { return {"entry", slot_of(entry)}; }

  /// In format 1 the mover of a large window looked at the oldest entry before its scan, and at
  /// the one that stopped it afterwards.
  void slide_as_it_did(Move& move) {
    EntryId from{};
    EntryId target{};
    const auto scan_once = [&](const auto& /*newest*/) {
      target = this->first_to_stay(move, from);
    };
    const auto was_set_since = [&](Entry& entry) {
      const auto [looked_at, seen] = world_.player().last_look;
      return target < end_of(this->last_start(), this->sizes().special) &&
             this->count_of(entry) > 0 &&
             entry.tail.load(std::memory_order_relaxed) != (looked_at == &entry ? seen : nullptr);
    };
    do {
      from = this->start();
      if (move.gives_up() && entry_word::count(this->word_of(from)) != 1 && this->start() == from)
        return;
      bool scanned = false;
      do {
        scanned = this->while_pinned(move, from, scan_once) &&
                  !this->gives_up_at(this->entry_of(from), move);
      } while (scanned && was_set_since(this->entry_of(target)));
      if (!scanned) target = from;
    } while (!claim_range(from, target));
    if (target != from) this->clean_range(move, from, target);
  }

  void disown(Entry& entry, auto unlock) {
    engine::as_next_step_begins([&] { ledgers_[slot_of(entry)].owner.set({}); });
    engine::by_result(unlock);
    world_.player().locked_slot.reset();
  }

  World& world_;
  std::deque<Ledger> ledgers_;
  alignas(cache_line) engine::Ghost<int> taking_{{"taking"}};
  engine::Ghost<std::uint64_t> taken_{{"taken"}};
};

}  // namespace ringside::core
