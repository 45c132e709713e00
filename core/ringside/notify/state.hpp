/// What a notify queue keeps under its lock, and what an owner takes away with it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ringside/notify/fifo.hpp>
#include <ringside/notify/item.hpp>
#include <ringside/notify/types.hpp>
#include <ringside/sync/call.hpp>
#include <ringside/sync/parking.hpp>
#include <utility>
#include <vector>

namespace ringside::detail {

enum class Room : std::uint8_t { unreserved, reserved };

/// What an owner takes under the lock and works through without it.
template <class Event>
struct EventBatch {
  std::vector<Item<Event>> items;
  std::vector<Listener<Event>*> listeners;
  std::uint64_t list_version = 0;
  // How far it has come, in case another owner must go on from there.
  std::size_t items_done = 0;
  std::size_t calls_begun = 0;  ///< For the item after those.
};

/// One thread's spell of dispatching, over one batch or many.
template <class Event>
struct Turn {
  Call& call;
  std::size_t batch_limit;
  Deadline deadline = no_deadline;
  std::unique_ptr<EventBatch<Event>> batch{};
  std::uint64_t removals = 0;  ///< As the state had them at the claim.
};

template <class Event, class ThreadId>
struct QueueState {
  Fifo<Item<Event>> fifo;
  std::size_t reserved = 0;  ///< Room promised to changes that are being made.
  NotifyTotals totals{};
  ThreadId owner{};
  ThreadId holder{};
  bool wake_outstanding = false;
  bool anyone_waiting = false;
  bool unfinished = false;  ///< An owner was cancelled, and has left the rest of `spare`.
  std::unique_ptr<EventBatch<Event>> spare;  ///< The last batch, kept for its storage.
  std::vector<Listener<Event>*> listeners;
  std::uint64_t list_version = 0;
  std::uint64_t removals = 0;

  [[nodiscard]] bool has_work() const { return unfinished || !fifo.empty(); }
  [[nodiscard]] bool has_owner() const { return owner != ThreadId{}; }
  [[nodiscard]] bool idle() const { return !has_owner() && holder == ThreadId{}; }
  [[nodiscard]] bool has(Listener<Event>* listener) const {
    return std::ranges::contains(listeners, listener);
  }

  /// Gives a turn the oldest items and a copy of the list, or else what a cancelled owner left.
  void fill(Turn<Event>& turn) {
    turn.batch = spare ? std::move(spare) : std::make_unique<EventBatch<Event>>();
    turn.call.holds = turn.batch.get();
    turn.removals = removals;
    if (std::exchange(unfinished, false)) [[unlikely]] {
      --turn.removals;  // so that each listener in the old copy of the list is checked
      return;
    }
    if (turn.batch->list_version != list_version) turn.batch->listeners = listeners;
    turn.batch->list_version = list_version;
    fifo.take(turn.batch_limit, turn.batch->items);
  }

  void take_back(Turn<Event>& turn) {
    unfinished = !turn.batch->items.empty();
    spare = std::move(turn.batch);
    turn.call.holds = nullptr;
  }
};

}  // namespace ringside::detail
