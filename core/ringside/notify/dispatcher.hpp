/// The dispatching half of a notify queue: the FIFO, its owner and the listeners.
/// queue.hpp has the contract, and adds the module lock.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <ringside/notify/fifo.hpp>
#include <ringside/notify/types.hpp>
#include <ringside/sync.hpp>
#include <ringside/sync/waiters.hpp>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

namespace ringside {

template <class Event, class Sync, class Self>
class Dispatcher {
 public:
  using ThreadId = typename Sync::ThreadId;
  using Task = std::function<void()>;

  explicit Dispatcher(NotifyOptions options = {}, Home<ThreadId> home = {})
      : options_(std::move(options)), home_(std::move(home)) {
    if (options_.capacity == 0 || options_.batch_limit == 0) {
      throw std::invalid_argument("a queue's capacity and batch limit must be at least 1");
    }
    if (has_home() && !home_.wake) throw std::invalid_argument("a home needs a wake function");
  }

  /// Adds an event for the listeners. It never dispatches.
  PushResult push(Event event) { return self().enqueue(std::move(event), Room::unreserved); }
  /// Adds a callable, which runs in its turn among the events.
  PushResult post(Task task) {
    return self().enqueue(std::make_unique<Task>(std::move(task)), Room::unreserved);
  }

  /// Stops dispatch on behalf of `thread`. Fails if there is an owner or a hold.
  [[nodiscard]] bool hold(ThreadId thread = Sync::this_thread()) {
    const auto locked = lock_.exclusive();
    State& state = state_.write();
    if (!state.idle()) return false;
    state.holder = thread;
    return true;
  }

  /// Adding one twice changes nothing, and returns false.
  bool add_listener(Listener<Event>& listener) {
    const auto locked = lock_.exclusive();
    State& state = state_.write();
    if (state.has(&listener)) return false;
    state.listeners.push_back(&listener);
    state.list_changed();
    return true;
  }

  [[nodiscard]] NotifyTotals totals() {
    const auto locked = lock_.exclusive();
    return state_.read().totals;
  }

 protected:
  using Item = std::variant<Event, std::unique_ptr<Task>>;
  enum class Room : std::uint8_t { unreserved, reserved };

  /// What an owner takes under the lock and works through without it.
  struct Batch {
    std::vector<Item> items;
    std::vector<Listener<Event>*> listeners;
    std::uint64_t list_version = 0;
  };

  /// One thread's spell of dispatching, over one batch or many.
  struct Turn {
    /// The first error of a callback. Kept outside, so that the rest can stay in registers.
    std::exception_ptr& error;
    std::size_t batch_limit;
    Deadline deadline = no_deadline;
    std::unique_ptr<Batch> batch{};
    // As the state had them at the claim.
    Listener<Event>* sole_listener = nullptr;
    std::uint64_t removals = 0;
  };

  struct State {
    Fifo<Item> fifo;
    std::size_t reserved = 0;  ///< Room promised to changes that are being made.
    NotifyTotals totals{};
    ThreadId owner{};
    ThreadId holder{};
    bool wake_outstanding = false;
    bool anyone_waiting = false;
    std::unique_ptr<Batch> spare;  ///< The last batch, kept for its storage.
    std::vector<Listener<Event>*> listeners;
    /// Most queues have one listener, which is quicker to reach from here than through a batch.
    Listener<Event>* sole_listener = nullptr;
    std::uint64_t list_version = 0;
    std::uint64_t removals = 0;

    void list_changed() {
      sole_listener = listeners.size() == 1 ? listeners.front() : nullptr;
      ++list_version;
    }
    [[nodiscard]] bool idle() const { return owner == ThreadId{} && holder == ThreadId{}; }
    [[nodiscard]] bool has(Listener<Event>* listener) const {
      return std::ranges::find(listeners, listener) != listeners.end();
    }
  };

  Self& self() { return static_cast<Self&>(*this); }

  [[nodiscard]] bool has_home() const { return home_.thread != ThreadId{}; }
  [[nodiscard]] bool may_dispatch() const {
    return !has_home() || home_.thread == Sync::this_thread();
  }

  // Steps under the lock.

  bool has_room(State& state) {
    if (options_.capacity == NotifyOptions::unbounded) return true;
    if (state.fifo.size() + state.reserved < options_.capacity) return true;
    ++state.totals.refused;
    return false;
  }

  template <class From>
  void append(State& state, From&& item) {
    state.fifo.push(std::forward<From>(item));
    ++state.totals.pushed;
  }

  /// Whether the caller must wake the home thread. One wake serves a whole burst.
  bool needs_wake(State& state) {
    if (!has_home() || state.wake_outstanding || !state.idle() || state.fifo.empty()) return false;
    state.wake_outstanding = true;
    return true;
  }

  /// Waiting for dispatch here would be waiting for ourselves.
  bool is_reentry(const State& state) {
    return state.owner == Sync::this_thread() || state.holder == Sync::this_thread();
  }

  /// Becomes the owner and takes a batch, if there is one to take and nobody in the way.
  bool claim(State& state, Turn& turn) {
    if (!state.idle() || state.fifo.empty() || !may_dispatch()) return false;
    state.fifo.take(turn.batch_limit, prepare_batch(state, turn).items);
    become_owner(state, turn);
    return true;
  }

  /// Becomes the owner for one event in hand, if no other is ahead of it and nobody in the way.
  bool claim_for(Item& /*item*/, State& state, Turn& turn) {
    if (!state.idle() || !state.fifo.empty() || !may_dispatch()) return false;
    if (state.sole_listener == nullptr) prepare_batch(state, turn);
    become_owner(state, turn);
    ++state.totals.pushed;
    return true;
  }

  static void become_owner(State& state, Turn& turn) {
    state.owner = Sync::this_thread();
    turn.sole_listener = state.sole_listener;
    turn.removals = state.removals;
  }

  static Batch& prepare_batch(State& state, Turn& turn) {
    turn.batch = state.spare ? std::move(state.spare) : std::make_unique<Batch>();
    Batch& batch = *turn.batch;
    if (batch.list_version != state.list_version) batch.listeners = state.listeners;
    batch.list_version = state.list_version;
    return batch;
  }

  bool end_hold(State& state) {
    if (state.holder != Sync::this_thread()) return false;
    state.holder = {};
    return true;
  }

  /// Unlocks, and then tells those who wait for the owner or the hold that something has changed.
  template <class Locked>
  void unlock_and_wake(Locked& locked, State& state) {
    const bool anyone = std::exchange(state.anyone_waiting, false);
    locked.unlock();
    if (anyone) waiters_.wake_all();
  }

  template <class Locked>
  void wait_for_news(Locked& locked) {
    state_.write().anyone_waiting = true;
    const auto ticket = waiters_.join();
    locked.unlock();
    waiters_.sleep(ticket);
    locked.lock();
  }

  // Steps that take the lock.

  template <class From>
  PushResult enqueue(From&& item, Room room) {
    auto locked = lock_.exclusive();
    State& state = state_.write();
    if (room == Room::reserved) --state.reserved;
    if (!has_room(state)) return PushResult::full;
    self().append(state, std::forward<From>(item));
    const bool wake = needs_wake(state);
    locked.unlock();
    if (wake) home_.wake();
    return PushResult::accepted;
  }

  /// Dispatches until the FIFO is empty, unless another thread will see to it.
  DispatchResult dispatch(Turn& turn) {
    for (;;) {
      auto locked = lock_.exclusive();
      State& state = state_.write();
      if (!self().claim(state, turn)) {
        if (self().is_reentry(state)) return DispatchResult::reentered;
        const bool done = state.totals.delivered == state.totals.pushed;
        const bool wake = needs_wake(state);
        locked.unlock();
        if (wake) home_.wake();
        return done ? DispatchResult::done : DispatchResult::left_to_another;
      }
      locked.unlock();
      if (!self().run_batch(turn)) return DispatchResult::done;
    }
  }

  /// Delivers the batch, with no lock held. Returns whether to claim another.
  bool run_batch(Turn& turn) {
    for (const Item& item : turn.batch->items) self().deliver(item, turn);
    const std::size_t delivered = turn.batch->items.size();
    turn.batch->items.clear();
    return self().leave(turn, delivered);
  }

  /// Gives up ownership in the same locked step that looks at the FIFO: an event pushed before
  /// this is seen here, and the poll of one pushed later finds no owner.
  bool leave(Turn& turn, std::size_t delivered) {
    const bool out_of_time =
        turn.deadline != no_deadline && std::chrono::steady_clock::now() >= turn.deadline;
    auto locked = lock_.exclusive();
    State& state = state_.write();
    state.totals.delivered += delivered;
    if (turn.batch) state.spare = std::move(turn.batch);
    state.owner = {};
    const bool more = !state.fifo.empty();
    const bool wake = out_of_time && needs_wake(state);
    unlock_and_wake(locked, state);
    if (wake) home_.wake();
    return more && !out_of_time;
  }

  // The owner's steps.

  void deliver(const Item& item, Turn& turn) {
    const Event* event = std::get_if<0>(&item);
    if (event == nullptr) return contain(turn, *std::get<1>(item));
    if (turn.sole_listener != nullptr) return call(turn.sole_listener, *event, turn);
    for (Listener<Event>* listener : turn.batch->listeners) call(listener, *event, turn);
  }

  void call(Listener<Event>* listener, const Event& event, Turn& turn) {
    if (begin_callback(listener, turn)) contain(turn, [&] { listener->on_event(event); });
    end_callback();
  }

  /// Marks the callback as begun, and then checks that the owner's list is not stale.
  bool begin_callback(Listener<Event>* listener, const Turn& turn) {
    // seq_cst pairs with unregister(): it sees our mark, or we see its removal.
    // Explore cannot see this, as its loads are never stale.
    calling_.store(listener, std::memory_order_seq_cst);
    // The other half of that. Explore cannot see this either.
    if (removals_.load(std::memory_order_seq_cst) == turn.removals) return true;
    const auto locked = lock_.exclusive();
    return state_.read().has(listener);
  }

  void end_callback() {
    // Release pairs with await_callback(): the callback is over before the listener is destroyed.
    calling_.store(nullptr, std::memory_order_release);
    // The same, for a remover that misses that moment because the listener was added again.
    // Explore cannot see this, as no script may destroy a listener that is registered.
    callbacks_ended_.store(++callbacks_.write(), std::memory_order_release);
  }

  /// An error must not keep the other listeners from hearing, or the owner from leaving.
  template <class Callback>
  void contain(Turn& turn, const Callback& callback) {
    std::exception_ptr error = error_of(callback);
    if (!error) [[likely]]
      return;
    if (options_.on_error) error = error_of([&] { options_.on_error(error); });
    if (!turn.error) turn.error = error;
  }

  template <class Callback>
  static std::exception_ptr error_of(const Callback& callback) {
    try {
      callback();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  // A remover's steps.

  /// Under the lock. Returns whether the listener was registered.
  bool unregister(State& state, Listener<Event>& listener) {
    if (std::erase(state.listeners, &listener) == 0) return false;
    state.list_changed();
    // seq_cst pairs with begin_callback(). Explore cannot see this, as its loads are never stale.
    removals_.store(++state.removals, std::memory_order_seq_cst);
    return true;
  }

  /// Waits for the listener's callback in progress, and for no later one. That callback may have
  /// begun before another thread took the listener off the list.
  void await_callback(Listener<Event>& listener, bool /*was_registered*/) {
    // seq_cst pairs with begin_callback(), and its acquire with end_callback().
    if (calling_.load(std::memory_order_seq_cst) != &listener) return;
    const auto ended = callbacks_ended_.load(std::memory_order_relaxed);
    Sync::wait_until({"callback"}, [&] {
      // Acquire pairs with end_callback().
      if (calling_.load(std::memory_order_acquire) != &listener) return true;
      // The same. Explore cannot see this, for the reason given there.
      return callbacks_ended_.load(std::memory_order_acquire) != ended;
    });
  }

  const NotifyOptions options_;
  const Home<ThreadId> home_;

  alignas(cache_line) typename Sync::SpinLock lock_{{"queue lock"}};
  typename Sync::template Plain<State> state_{{"queue"}};

  // Written for each callback, so they lie apart from what producers touch.
  alignas(cache_line) typename Sync::template Atomic<Listener<Event>*> calling_{{"calling"}};
  typename Sync::template Atomic<std::uint64_t> callbacks_ended_{{"callbacks"}};
  typename Sync::template Plain<std::uint64_t> callbacks_{{"owner's count"}};
  typename Sync::template Atomic<std::uint64_t> removals_{{"removals"}};
  alignas(cache_line) Waiters<Sync> waiters_{{"waiters", 1}};
};

}  // namespace ringside
