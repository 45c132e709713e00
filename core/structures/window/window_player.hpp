#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "model/world.hpp"
#include "structures/window/checked_window.hpp"
#include "structures/window/window_history.hpp"

namespace ringside::core {

enum class WindowVerb : std::uint8_t {
  set,
  set_pending,
  set_special,
  get,
  revert,
  move,
  try_move,
  end,
  flag,
  check,
  allow,
};

struct WindowCounts {
  std::uint64_t accepted = 0;
  std::uint64_t refused = 0;
  std::uint64_t got = 0;
  std::uint64_t slid = 0;
  std::uint64_t released = 0;

  void operator+=(const WindowCounts& other) {
    accepted += other.accepted;
    refused += other.refused;
    got += other.got;
    slid += other.slid;
    released += other.released;
  }
};

/// What a thread can do to a sliding window, whatever its scheme.
class WindowUser : public Player {
 public:
  enum class Kind : std::uint8_t { pending, committed, special };

  using Player::Player;
  /// Returns whether the value was accepted.
  virtual bool set(EntryId id, Kind kind) = 0;
  /// Gets the entry, and keeps the result until give_back(). Returns whether it was found.
  virtual bool hold(EntryId id) = 0;
  virtual void give_back() = 0;
  /// Returns how many entries slid out.
  virtual std::size_t slide() = 0;
};

/// A thread that sets, gets or slides.
template <int Scheme, class Sync, class World>
class WindowPlayer final : public WindowUser {
  using Handle = ValueHandle<CheckedWindow<Scheme, Sync, World>, Sync>;
  enum class Job : std::uint8_t { setter, getter, mover };
  using Did = WindowMoment::Kind;
  struct Held {
    EntryId id;
    Handle handle;
  };

 public:
  WindowPlayer(World& world, const Part& part) : WindowUser(part, world.seed), world_(world) {
    if (part.role != nullptr && part.role->name == "getter") job_ = Job::getter;
    if (part.role != nullptr && part.role->name == "mover") job_ = Job::mover;
  }

  void leave() override {
    activity_ = "revert";
    for (; !held_.empty(); held_.pop_back()) revert(held_.back());
  }

  WindowCounts counts;
  std::vector<std::size_t> pins;  ///< Slots.
  std::optional<std::size_t> locked_slot;
  std::uint32_t version_left = 1;  ///< The newest version, as its set in progress leaves it.
  EntryId end{};                   ///< One past the highest id that it has appended to.
  std::pair<const void*, const void*> last_look;  ///< An entry and its value, in format 1.

 private:
  [[gnu::flatten]] Outcome play(const std::stop_token& stop) override {
    bool progress = false;
    switch (job_) {
      case Job::setter: progress = play_setter(); break;
      case Job::getter: progress = world_.overlap ? hold_the_oldest(stop) : play_getter(); break;
      case Job::mover:
        activity_ = "move";
        progress = slide() > 0;
        break;
    }
    return progress ? Outcome::progress : Outcome::idle;
  }

  /// Appends entries, some of them pending at first, and commits those a little later.
  bool play_setter() {
    activity_ = "set";
    if (!pending_.empty() && (pending_.size() > 2 || random_below(2) == 0)) {
      const EntryId id = pending_.front();
      pending_.pop_front();
      return set(id, Kind::committed);
    }
    auto& window = world_.window();
    const EntryId limit = window.peek_base() + window.sizes().common;
    if (const auto id = world_.next_id_below(limit)) {
      if (random_below(2) == 0) return set(*id, Kind::committed);
      pending_.push_back(*id);
      return set(*id, Kind::pending);
    }
    // The window is full. Committing its oldest entry also fills a hole that a setter left.
    const std::uint64_t choice = random_below(8);
    if (choice == 0) return set(limit, Kind::special);
    return set(choice < 3 ? limit : window.peek_start(), Kind::committed);
  }

  bool play_getter() {
    activity_ = "get";
    auto& window = world_.window();
    // Mostly ids that are set, and now and then one just outside.
    const std::uint64_t start = number(window.peek_start());
    const std::uint64_t lowest = start == 0 ? 0 : start - 1;
    const std::uint64_t spread = std::max(world_.ids_dealt(), start) - lowest + 1;
    Held held = get(EntryId{lowest + random_below(spread)});
    const bool found = static_cast<bool>(held.handle);
    revert(held);
    return found;
  }

  /// Takes a new handle on the oldest entry before it lets go of the last, for as long as it can.
  bool hold_the_oldest(const std::stop_token& stop) {
    activity_ = "get";
    Held held = get(world_.window().peek_start());
    const bool found = static_cast<bool>(held.handle);
    while (held.handle && world_.overlap && !stop.stop_requested()) {
      Held next = get(held.id);
      revert(held);
      held = std::move(next);
    }
    revert(held);
    return found;
  }

  void perform(const Operation& operation, const std::stop_token& /*stop*/) override {
    const EntryId id{operation.number};
    switch (static_cast<WindowVerb>(operation.verb)) {
      case WindowVerb::set: set(id, Kind::committed); break;
      case WindowVerb::set_pending: set(id, Kind::pending); break;
      case WindowVerb::set_special: set(id, Kind::special); break;
      case WindowVerb::get: hold(id); break;
      case WindowVerb::revert: give_back(); break;
      case WindowVerb::end: find_end(); break;
      case WindowVerb::move: slide(); break;
      case WindowVerb::try_move: note_move({world_.window().try_move_forward()}, false); break;
      case WindowVerb::flag:
        world_.flag(operation.number).store(true, std::memory_order_seq_cst);
        return record({Did::flagged, operation.number});
      case WindowVerb::check: return check_flag(operation.number);
      case WindowVerb::allow:
        world_.allowance(operation.number)->store(true, std::memory_order_release);
        allowed_.push_back(operation.number);
        return record({Did::allowed, operation.number});
    }
  }

  void record(const WindowMoment& moment) {
    if (engine::watched() && engine::observer().is_fiber) world_.history.add(this->id(), moment);
  }

  void check_flag(std::uint64_t flag) {
    const bool is_raised = world_.flag(flag).load(std::memory_order_seq_cst);
    record({is_raised ? Did::saw_flag : Did::missed_flag, flag});
    WindowFacts::note("flag-is", flag, is_raised);
  }

  /// Orders what a slot has held: by id, and then by version.
  static std::uint64_t rank(EntryId id, std::uint32_t version) {
    return (number(id) + 1) << 16 | std::min(version, 0xFFFFU);
  }

  bool set(EntryId id, Kind kind) override {
    auto& window = world_.window();
    const LogValue value{.id = id, .pending = kind == Kind::pending};
    const std::size_t size = kind == Kind::special ? window.sizes().special : window.sizes().common;
    EntryId old_base{};
    engine::by_the_clock([&] { old_base = window.peek_base(); });
    version_left = 1;
    const SetResult result =
        kind == Kind::special ? window.set_special(id, value) : window.set(id, value);
    if (result == SetResult::out_of_range) {
      if (engine::has_one_clock()) check_out_of_range(id, old_base + size, kind);
      record({Did::out_of_range, number(id), size});
      WindowFacts::note("set-out-of-range", id);
    } else {
      if (engine::has_one_clock()) {
        window.ledger_at(window.slot_of(id)).newest.raise_to(rank(id, version_left));
        if (world_.asks_for_end) window.end_of_sets.raise_to(id + 1);
      }
      record({result == SetResult::refused ? Did::refused : Did::accepted, number(id), size,
              version_left, value.pending});
      if (result == SetResult::refused) {
        WindowFacts::note("set-refused", id);
      } else {
        WindowFacts::note("set", id, version_left, kind);
      }
    }
    ++(result == SetResult::accepted ? counts.accepted : counts.refused);
    return result == SetResult::accepted;
  }

  void check_out_of_range(EntryId id, EntryId old_limit, Kind kind) {
    if (id >= old_limit || id < world_.window().peek_start()) return;
    const Label place{"id", number(id)};
    if (kind == Kind::special) {
      engine::fail(window_violation("barrier-refused"), place,
                   "the sync barrier at id {} is refused though the reserve has room, so the new "
                   "leader can never commit the pending entries",
                   number(id));
    } else {
      engine::fail(window_violation("bad-refusal"), place, "id {} is refused though it is in range",
                   number(id));
    }
  }

  Held get(EntryId id) {
    auto& window = world_.window();
    std::uint64_t known = 0;
    engine::by_the_clock([&] { known = window.ledger_at(window.slot_of(id)).newest.get(); });
    Held held{id, window.get(id)};
    const bool was_set = engine::has_one_clock() && known >= rank(id, 1) && known < rank(id + 1, 0);
    const Label place{"id", number(id)};
    if (!held.handle) {
      if (was_set && !window.may_have_slid(id)) {
        engine::fail(window_violation("set-not-seen"), place,
                     "id {} was set and has not slid out, but get missed it", number(id));
      }
      record({Did::missed, number(id)});
      held.handle.result() == GetResult::not_found ? WindowFacts::note("get-empty", id)
                                                   : WindowFacts::note("get-out-of-range", id);
      return held;
    }
    const LogValue value = *held.handle;
    if (value.id != id) {
      engine::fail(window_violation("wrong-id"), Label{"id", number(value.id)},
                   "get {} returned the value of id {}", number(id), number(value.id));
    } else if (was_set && rank(id, value.version) < known) {
      engine::fail(window_violation("set-not-seen"), place,
                   "get {} returned v{}, though a newer value had been set", number(id),
                   value.version);
    }
    ++counts.got;
    record({Did::got, number(id), 0, value.version});
    WindowFacts::note("got", id, value.version);
    return held;
  }

  /// The value must be alive until now.
  void revert(Held& held) {
    if (!held.handle) return;
    engine::act({"value", number(held.id)});
    if (held.handle->id != held.id) {
      engine::fail(window_violation("use-after-free"), Label{"id", number(held.id)},
                   "the value of id {} was replaced while a reader held it", number(held.id));
    }
    held.handle.revert();
  }

  /// It must lie beyond every set that has returned.
  void find_end() {
    auto& window = world_.window();
    EntryId least{};
    engine::by_the_clock([&] { least = window.end_of_sets.get(); });
    const EntryId found = window.end();
    record({Did::end_at_most, number(found)});
    record({Did::end_at_least, number(found)});
    if (engine::has_one_clock() && found < least)
      engine::fail(window_violation("set-not-seen"), Label{"id", number(least) - 1},
                   "end is {}, though id {} was set", number(found), number(least) - 1);
    WindowFacts::note("found-end", found);
  }

  bool hold(EntryId id) override { return static_cast<bool>(held_.emplace_back(get(id)).handle); }

  void give_back() override {
    Held& held = held_.back();
    revert(held);
    if (held.handle.result() == GetResult::found) WindowFacts::note("reverted", held.id);
    held_.pop_back();
  }

  std::size_t slide() override { return note_move(world_.window().move_and_report(), true); }

  std::size_t note_move(MoveResult result, bool waits) {
    if (engine::watched()) [[unlikely]]
      record_move(result, waits);
    counts.slid += result.slid;
    WindowFacts::note("slid", result.slid, result.would_wait_for_itself);
    return result.slid;
  }

  [[gnu::noinline]] void record_move(MoveResult result, bool waits) {
    for (const std::uint64_t id : std::exchange(allowed_, {})) record({Did::insisted, id});
    if (waits && !result.would_wait_for_itself) record({Did::looked});
    for (std::size_t i = 0; i < result.slid; ++i) record({Did::slid});
    record({Did::moved, result.slid});
  }

  World& world_;
  std::vector<std::uint64_t> allowed_;  // since its last move
  Job job_ = Job::setter;
  std::deque<EntryId> pending_;
  std::vector<Held> held_;
};

}  // namespace ringside::core
