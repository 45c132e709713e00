/// The dispatching half of a notify queue: the FIFO, its owner and the listeners.
/// queue.hpp has the contract, and adds the module lock.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <ringside/notify/fifo.hpp>
#include <ringside/notify/item.hpp>
#include <ringside/notify/types.hpp>
#include <ringside/sync.hpp>
#include <ringside/sync/waiters.hpp>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace ringside {

template <class Event, class Sync, class Self>
class Dispatcher {
 public:
  using ThreadId = typename Sync::ThreadId;

  explicit Dispatcher(NotifyOptions options = {}, Home<ThreadId> home = {})
      : capacity_(options.capacity),
        batch_limit_(options.batch_limit),
        home_(home.thread),
        time_slice_(home.time_slice),
        hooks_(std::make_unique<Hooks>(std::move(options.on_error), std::move(home.wake))) {
    if (capacity_ == 0 || batch_limit_ == 0) {
      throw std::invalid_argument("a queue's capacity and batch limit must be at least 1");
    }
    if (has_home() && !hooks_->wake) throw std::invalid_argument("a home needs a wake function");
  }

  /// Adds an event for the listeners. It never dispatches. A refused event stays the caller's.
  PushResult push(Event&& event) { return push_event(std::move(event)); }
  PushResult push(const Event& event)
    requires std::copy_constructible<Event>
  {
    return push_event(event);
  }
  /// Adds a callable, which runs in its turn among the events.
  template <class Callable>
    requires std::invocable<std::decay_t<Callable>&>
  PushResult post(Callable&& task) {
    return push_made([&]() -> std::unique_ptr<detail::Task> {
      using Task = detail::TaskOf<std::decay_t<Callable>>;
      return std::make_unique<Task>(std::in_place, std::forward<Callable>(task));
    });
  }

  /// Stops dispatch on behalf of `thread`. Fails if there is an owner or a hold.
  [[nodiscard]] bool hold(ThreadId thread = Sync::this_thread()) {
    auto locked = lock_.exclusive();
    State& state = state_.write();
    if (!state.idle()) return false;
    state.holder = thread;
    self().unlock_with_hold(locked, state);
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
  using Call = detail::Call;
  using Item = detail::Item<Event>;
  enum class Room : std::uint8_t { unreserved, reserved };

  /// The user's functions. One of them may be running when it destroys the queue.
  struct Hooks {
    std::function<void(std::exception_ptr)> on_error;
    std::function<void()> wake;
  };

  /// What an owner takes under the lock and works through without it.
  struct Batch {
    std::vector<Item> items;
    std::vector<Listener<Event>*> listeners;
    std::uint64_t list_version = 0;
    // How far it has come, in case another owner must go on from there.
    std::size_t items_done = 0;
    std::size_t calls_begun = 0;  ///< For the item after those.
  };

  /// One thread's spell of dispatching, over one batch or many.
  struct Turn {
    Call& call;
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
    bool unfinished = false;       ///< An owner was cancelled, and has left the rest of `spare`.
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
    [[nodiscard]] bool has_work() const { return unfinished || !fifo.empty(); }
    [[nodiscard]] bool idle() const { return owner == ThreadId{} && holder == ThreadId{}; }
    [[nodiscard]] bool has(Listener<Event>* listener) const {
      return std::ranges::find(listeners, listener) != listeners.end();
    }
  };

  Self& self() { return static_cast<Self&>(*this); }

  /// Begins a call, in which the user's code may run.
  [[nodiscard]] Call enter() { return {Sync::innermost_call(), this}; }
  [[nodiscard]] static Call& this_call() { return *Sync::innermost_call(); }

  [[nodiscard]] bool is_closed() const { return callers_.is_closed(); }
  [[nodiscard]] bool has_home() const { return home_ != ThreadId{}; }
  [[nodiscard]] bool may_dispatch() const {
    return (!has_home() || home_ == Sync::this_thread()) && !is_closed();
  }

  /// Then the home thread may not hear of the events until this thread's call is over.
  [[nodiscard]] bool is_waking_home() const {
    return !may_dispatch() && !is_closed() && Call::into(hooks_.get(), Sync::innermost_call());
  }

  // A producer's steps.

  template <class From>
  PushResult push_event(From&& event) {
    if constexpr (detail::is_plain_data<Event>) {
      const auto steps = [&] {
        return self().enqueue(std::forward<From>(event), Room::unreserved);
      };
      return has_home() ? enter().run(PushResult::accepted, steps) : steps();
    } else {
      return push_made([&] { return std::make_unique<Event>(std::forward<From>(event)); });
    }
  }

  /// `make` takes the caller's value, so it runs only once there is room.
  template <class Make>
  PushResult push_made(Make make) {
    PushResult result = PushResult::closed;
    Call call = enter();
    call.stay(callers_);
    return call.run(result, [&] {
      if (const PushResult room = reserve(); room != PushResult::accepted) return room;
      auto made = make_in_room(make);
      result = PushResult::accepted;
      return self().enqueue(std::move(made), room_reserved());
    });
  }

  /// If `make` throws, its room is given back.
  template <class Make>
  auto make_in_room(Make make) {
    Call& call = this_call();
    try {
      auto made = make();
      call.check();
      return made;
    } catch (...) {
      if (!call.is_destroyed() && room_reserved() == Room::reserved) {
        const auto locked = lock_.exclusive();
        --state_.write().reserved;
      }
      throw;
    }
  }

  [[nodiscard]] Room room_reserved() const {
    return capacity_ == NotifyOptions::unbounded ? Room::unreserved : Room::reserved;
  }

  PushResult reserve() {
    if (is_closed()) return PushResult::closed;
    if (room_reserved() == Room::unreserved) return PushResult::accepted;
    const auto locked = lock_.exclusive();
    const PushResult room = find_room(state_.write());
    if (room == PushResult::accepted) ++state_.write().reserved;
    return room;
  }

  // Steps under the lock.

  PushResult find_room(State& state) {
    if (is_closed()) return PushResult::closed;
    if (capacity_ == NotifyOptions::unbounded) return PushResult::accepted;
    if (state.fifo.size() + state.reserved < capacity_) return PushResult::accepted;
    ++state.totals.refused;
    return PushResult::full;
  }

  template <class From>
  void append(State& state, From&& item) {
    state.fifo.push(std::forward<From>(item));
    ++state.totals.pushed;
  }

  /// Whether the caller must wake the home thread. One wake serves a whole burst.
  bool needs_wake(State& state) {
    if (!has_home() || state.wake_outstanding || !state.idle() || !state.has_work()) return false;
    if (is_closed()) return false;
    state.wake_outstanding = true;
    this_call().stay(callers_);
    return true;
  }

  /// For one who is about to wait for the home thread, whose last wake may have failed.
  bool needs_wake_first(State& state) { return needs_wake(state); }

  /// Waiting for dispatch here would be waiting for ourselves.
  bool is_reentry(const State& state) {
    return state.owner == Sync::this_thread() || state.holder == Sync::this_thread();
  }

  /// Becomes the owner and takes a batch, if there is one to take and nobody in the way.
  bool claim(State& state, Turn& turn) {
    if (!state.idle() || !state.has_work() || !may_dispatch()) return false;
    if (state.unfinished) [[unlikely]]
      return take_over(state, turn);
    state.fifo.take(turn.batch_limit, prepare_batch(state, turn).items);
    become_owner(state, turn);
    return true;
  }

  /// Becomes the owner for one event in hand, if no other is ahead of it and nobody in the way.
  bool claim_for(Item& item, State& state, Turn& turn) {
    if (!state.idle() || state.has_work() || !may_dispatch()) return false;
    if (state.sole_listener == nullptr) prepare_batch(state, turn).items.push_back(std::move(item));
    become_owner(state, turn);
    ++state.totals.pushed;
    return true;
  }

  static bool take_over(State& state, Turn& turn) {
    turn.batch = std::move(state.spare);
    state.unfinished = false;
    become_owner(state, turn);
    --turn.removals;  // so that each listener in the old copy of the list is checked
    return true;
  }

  static void become_owner(State& state, Turn& turn) {
    state.owner = Sync::this_thread();
    turn.call.holds = turn.batch.get();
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
    if (!std::exchange(state.anyone_waiting, false)) return locked.unlock();
    callers_.enter();  // as one of them may destroy the queue at once
    locked.unlock();
    waiters_.wake_all();
    callers_.leave();
  }

  /// Whoever waits for the home thread must learn that it now waits for the holder.
  template <class Locked>
  void unlock_with_hold(Locked& locked, State& state) {
    unlock_and_wake(locked, state);
  }

  /// Returns false, and without the lock, if whoever would bring the news waits for this thread.
  template <class Locked>
  bool wait_for_news(Locked& locked) {
    State& state = state_.write();
    state.anyone_waiting = true;
    const ThreadId blocker = state.owner != ThreadId{}    ? state.owner
                             : state.holder != ThreadId{} ? state.holder
                                                          : home_;
    const auto ticket = waiters_.join();
    locked.unlock();
    if (!sleep_unless_circular(ticket, blocker)) return false;
    locked.lock();
    return true;
  }

  [[gnu::noinline]] bool sleep_unless_circular(typename Waiters<Sync>::Ticket ticket,
                                               ThreadId blocker) {
    const typename Sync::Blocked blocked(
        detail::InCircle::gives_way, [&] { return waiters_.is_woken(ticket); },
        [=](const auto& other) { return other.thread() == blocker; });
    waiters_.sleep(ticket, no_deadline, blocked.token());
    return !blocked.in_circle();
  }

  // Steps that take the lock.

  template <class From>
  PushResult enqueue(From&& item, Room room) {
    auto locked = lock_.exclusive();
    State& state = state_.write();
    if (room == Room::reserved) --state.reserved;
    if (const PushResult found = find_room(state); found != PushResult::accepted) return found;
    self().append(state, std::forward<From>(item));
    const bool wake = needs_wake(state);
    locked.unlock();
    if (wake) wake_home();
    return PushResult::accepted;
  }

  /// Returns false if the wake function threw. Whoever comes next then tries again, and so do
  /// those who wait.
  [[gnu::noinline]] bool wake_home() {
    const auto forget_wake = [this] {
      auto locked = lock_.exclusive();
      state_.write().wake_outstanding = false;
      unlock_and_wake(locked, state_.write());
    };
    Call& call = this_call();
    const std::exception_ptr error = call.attempt(
        [this] {
          const Call waking(Sync::innermost_call(), hooks_.get());
          hooks_->wake();
        },
        forget_wake);
    call.keep(error);
    call.check();
    if (error) forget_wake();
    return !error;
  }

  /// Dispatches until the FIFO is empty, unless another thread will see to it.
  DispatchResult dispatch(Turn& turn) {
    for (;;) {
      auto locked = lock_.exclusive();
      State& state = state_.write();
      if (!self().claim(state, turn)) {
        if (self().is_reentry(state)) return DispatchResult::reentered;
        const bool done = state.totals.delivered == state.totals.pushed;
        if (!done && is_closed()) return DispatchResult::closed;
        const bool wake = needs_wake(state);
        locked.unlock();
        if (wake) wake_home();
        return done ? DispatchResult::done : DispatchResult::left_to_another;
      }
      locked.unlock();
      if (!self().run_batch(turn)) return DispatchResult::done;
    }
  }

  /// Delivers the batch, with no lock held. Returns whether to claim another.
  bool run_batch(Turn& turn) {
    Batch& batch = *turn.batch;
    for (; batch.items_done < batch.items.size(); ++batch.items_done, batch.calls_begun = 0) {
      Item& item = batch.items[batch.items_done];
      self().deliver(item, turn);
      contain(turn, [&] { detail::dispose<Event>(item); });
    }
    batch.items.clear();
    return self().leave(turn, std::exchange(batch.items_done, 0));
  }

  /// Gives up ownership in the same locked step that looks at the FIFO: an event pushed before
  /// this is seen here, and the poll of one pushed later finds no owner.
  bool leave(Turn& turn, std::size_t delivered) {
    const bool out_of_time =
        turn.deadline != no_deadline && std::chrono::steady_clock::now() >= turn.deadline;
    auto locked = lock_.exclusive();
    State& state = state_.write();
    state.totals.delivered += delivered;
    if (turn.batch) {
      state.unfinished = !turn.batch->items.empty();
      state.spare = std::move(turn.batch);
      turn.call.holds = nullptr;
    }
    state.owner = {};
    const bool more = state.has_work();
    if (more || is_closed()) turn.call.stay(callers_);
    if (is_closed()) callers_.leave();  // close() counted the owner in
    const bool wake = out_of_time && needs_wake(state);
    unlock_and_wake(locked, state);
    if (wake) wake_home();
    return more && !out_of_time;
  }

  /// For an owner that is cancelled. The next one goes on from the next callback.
  [[gnu::cold, gnu::noinline]] void step_down(Turn& turn) {
    end_callback();
    turn.deadline = no_deadline;
    leave(turn, turn.batch ? 0 : 1);
  }

  // The owner's steps.

  void deliver(const Item& item, Turn& turn) {
    if (!turn.batch) return call(turn.sole_listener, detail::event_in<Event>(item), turn);
    Batch& batch = *turn.batch;
    if (detail::is_task<Event>(item)) {
      if (batch.calls_begun++ == 0) contain(turn, [&] { std::get<1>(item)->run(); });
      return;
    }
    while (batch.calls_begun < batch.listeners.size()) {
      call(batch.listeners[batch.calls_begun++], detail::event_in<Event>(item), turn);
    }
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
    const auto mend = [&] { step_down(turn); };
    std::exception_ptr error = turn.call.attempt(callback, mend);
    if (error) [[unlikely]] {
      if (!turn.call.is_destroyed() && hooks_->on_error) {
        error = turn.call.attempt([&] { hooks_->on_error(error); }, mend);
      }
      turn.call.keep(error);
    }
    turn.call.check();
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
  /// Returns false if `owner`, who runs it, waits for this thread.
  bool await_callback(Listener<Event>& listener, bool /*was_registered*/, ThreadId owner) {
    if (!is_calling(listener)) return true;
    const auto ended = callbacks_ended_.load(std::memory_order_relaxed);
    const auto is_over = [&] {
      // Acquire pairs with end_callback().
      if (calling_.load(std::memory_order_acquire) != &listener) return true;
      // The same. Explore cannot see this, for the reason given there.
      return callbacks_ended_.load(std::memory_order_acquire) != ended;
    };
    const typename Sync::Blocked blocked(
        detail::InCircle::gives_way, is_over,
        [=](const auto& other) { return other.thread() == owner; });
    Sync::wait_until({"callback"}, [&] { return blocked.is_over() || is_over(); });
    return !blocked.in_circle();
  }

  /// For the owner.
  bool is_in_callback(Listener<Event>& listener) { return is_calling(listener); }

  bool is_calling(Listener<Event>& listener) {
    // seq_cst pairs with begin_callback(), and its acquire with end_callback().
    return calling_.load(std::memory_order_seq_cst) == &listener;
  }

  // The destructor's steps.

  /// From here on nothing is accepted, no callback begins, and nobody waits for delivery.
  void close(Call& call) {
    call.uncount_enclosing();
    auto locked = lock_.exclusive();
    State& state = state_.write();
    callers_.close();
    while (!state.listeners.empty()) unregister(state, *state.listeners.back());
    if (state.owner != ThreadId{} && state.owner != Sync::this_thread()) callers_.enter();
    unlock_and_wake(locked, state);
  }

  void await_callers() {
    const auto are_gone = [this] { return callers_.are_gone(); };
    const auto is_caller = [this, me = Sync::this_thread()](const auto& other) {
      return other.is_inside(this) && other.thread() != me;
    };
    const typename Sync::Blocked blocked(detail::InCircle::insists, are_gone, is_caller);
    Sync::wait_until({"callers"}, are_gone);
  }

  /// What was never delivered is destroyed while it can still call in, and what that throws is
  /// dropped. The item whose callback is destroying the queue lasts until that returns.
  void discard_items(Call& call) {
    const auto discard = [&](std::vector<Item>& items, std::size_t first) {
      for (std::size_t i = first; i < items.size(); ++i) {
        call.contain([&] { detail::dispose<Event>(items[i]); });
      }
    };
    for (Call* outer = call.enclosing(); outer != nullptr; outer = outer->enclosing()) {
      if (auto* ours = static_cast<Batch*>(outer->holds))
        discard(ours->items, ours->items_done + 1);
    }
    State& state = state_.write();
    if (state.spare) discard(state.spare->items, 0);
    for (std::vector<Item> items; !state.fifo.empty(); items.clear()) {
      state.fifo.take(NotifyOptions::unbounded, items);
      discard(items, 0);
    }
    call.destroy_enclosing(hooks_);
    hooks_.reset();
  }

  const std::size_t capacity_;
  const std::size_t batch_limit_;
  const ThreadId home_;
  const std::chrono::steady_clock::duration time_slice_;
  std::unique_ptr<Hooks> hooks_;

  alignas(cache_line) typename Sync::SpinLock lock_{{"queue lock"}};
  detail::Callers callers_;
  typename Sync::template Plain<State> state_{{"queue"}};

  // Written for each callback, so they lie apart from what producers touch.
  alignas(cache_line) typename Sync::template Atomic<Listener<Event>*> calling_{{"calling"}};
  typename Sync::template Atomic<std::uint64_t> callbacks_ended_{{"callbacks"}};
  typename Sync::template Plain<std::uint64_t> callbacks_{{"owner's count"}};
  typename Sync::template Atomic<std::uint64_t> removals_{{"removals"}};
  alignas(cache_line) Waiters<Sync> waiters_{{"waiters", 1}};
};

}  // namespace ringside
