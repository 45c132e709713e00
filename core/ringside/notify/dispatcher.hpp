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
#include <ringside/notify/item.hpp>
#include <ringside/notify/state.hpp>
#include <ringside/notify/types.hpp>
#include <ringside/sync.hpp>
#include <ringside/sync/waiters.hpp>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace ringside {

template <class Event, class Sync>
class Dispatcher {
 public:
  using ThreadId = typename Sync::ThreadId;

  explicit Dispatcher(NotifyOptions options = {}, Home<ThreadId> home = {})
      : capacity_(options.capacity),
        batch_limit_(options.batch_limit),
        home_(home.thread),
        time_slice_(home.time_slice),
        hooks_(std::make_unique<Hooks>(std::move(options.on_error), std::move(home.wake))) {
    if (capacity_ == 0 || batch_limit_ == 0)
      throw std::invalid_argument("a queue's capacity and batch limit must be at least 1");
    if (has_home() && !hooks_->wake) throw std::invalid_argument("a home needs a wake function");
  }

  /// Adds an event for the listeners. It never dispatches. A refused event stays the caller's.
  PushResult push(this auto& self, Event&& event) { return self.push_event(std::move(event)); }
  PushResult push(this auto& self, const Event& event)
    requires std::copy_constructible<Event>
  {
    return self.push_event(event);
  }
  /// Adds a callable, which runs in its turn among the events.
  template <class Callable>
    requires std::invocable<std::decay_t<Callable>&>
  PushResult post(this auto& self, Callable&& task) {
    return self.push_made([&]() -> std::unique_ptr<detail::Task> {
      using Task = detail::TaskOf<std::decay_t<Callable>>;
      return std::make_unique<Task>(std::in_place, std::forward<Callable>(task));
    });
  }

  /// Stops dispatch on behalf of `thread`. Fails if there is an owner or a hold.
  [[nodiscard]] bool hold(this auto& self, ThreadId thread = Sync::this_thread()) {
    auto locked = self.lock_.exclusive(To::hold);
    State& state = self.state_.write();
    if (!state.idle()) return false;
    state.holder = thread;
    self.unlock_with_hold(locked, state);
    return true;
  }

  /// Adding one twice changes nothing, and returns false.
  bool add_listener(Listener<Event>& listener) {
    const auto locked = lock_.exclusive(To::add_listener);
    State& state = state_.write();
    if (state.has(&listener)) return false;
    state.listeners.push_back(&listener);
    ++state.list_version;
    return true;
  }

  [[nodiscard]] NotifyTotals totals() {
    const auto locked = lock_.exclusive();
    return state_.read().totals;
  }

 protected:
  using Call = detail::Call;
  using Item = detail::Item<Event>;
  using Room = detail::Room;
  using State = detail::QueueState<Event, ThreadId>;
  using To = detail::To;
  using Turn = detail::Turn<Event>;

  /// The user's functions. One of them may be running when it destroys the queue.
  struct Hooks {
    std::function<void(std::exception_ptr)> on_error;
    std::function<void()> wake;
  };

  /// Begins a call, in which the user's code may run.
  [[nodiscard]] Call enter() { return {Sync::innermost_call(), this}; }
  [[nodiscard]] static ThreadId this_thread() { return Sync::this_thread(); }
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
  PushResult push_event(this auto& self, From&& event) {
    if constexpr (detail::is_plain_data<Event>) {
      const auto steps = [&] { return self.enqueue(std::forward<From>(event), Room::unreserved); };
      return self.has_home() ? self.enter().run(PushResult::accepted, steps) : steps();
    } else {
      return self.push_made([&] { return std::make_unique<Event>(std::forward<From>(event)); });
    }
  }

  /// `make` takes the caller's value, so it runs only once there is room.
  PushResult push_made(this auto& self, auto make) {
    PushResult result = PushResult::closed;
    Call call = self.enter();
    call.stay(self.callers_);
    return call.run(result, [&] {
      if (const PushResult room = self.reserve(); room != PushResult::accepted) return room;
      auto made = self.make_in_room(make);
      result = PushResult::accepted;
      return self.enqueue(std::move(made), self.room_reserved());
    });
  }

  /// If `make` throws, its room is given back.
  auto make_in_room(auto make) {
    Call& call = this_call();
    auto made = call.run_or(make, [this] { give_back_room(); });
    call.check();
    return made;
  }

  void give_back_room() {
    if (room_reserved() == Room::unreserved) return;
    const auto locked = lock_.exclusive();
    --state_.write().reserved;
  }

  [[nodiscard]] Room room_reserved() const {
    return capacity_ == NotifyOptions::unbounded ? Room::unreserved : Room::reserved;
  }

  PushResult reserve() {
    if (is_closed()) return PushResult::closed;
    if (room_reserved() == Room::unreserved) return PushResult::accepted;
    const auto locked = lock_.exclusive(To::reserve);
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
    state.fill(turn);
    state.owner = Sync::this_thread();
    return true;
  }

  bool end_hold(State& state) {
    if (state.holder != Sync::this_thread()) return false;
    state.holder = {};
    return true;
  }

  /// Unlocks, and then tells those who wait for the owner or the hold that something has changed.
  void unlock_and_wake(auto& locked, State& state) {
    if (!std::exchange(state.anyone_waiting, false)) return locked.unlock();
    callers_.enter();  // as one of them may destroy the queue at once
    locked.unlock();
    waiters_.wake_all();
    callers_.leave();
  }

  /// Whoever waits for the home thread must learn that it now waits for the holder.
  void unlock_with_hold(auto& locked, State& state) { unlock_and_wake(locked, state); }

  /// Returns false, and without the lock, if whoever would bring the news waits for this thread.
  bool wait_for_news(auto& locked) {
    State& state = state_.write();
    state.anyone_waiting = true;
    const ThreadId blocker = state.owner != ThreadId{}    ? state.owner
                             : state.holder != ThreadId{} ? state.holder
                                                          : home_;
    const auto ticket = waiters_.join();
    locked.unlock();
    if (!sleep_unless_circular(ticket, blocker)) return false;
    locked = lock_.exclusive(To::see_news);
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
  PushResult enqueue(this auto& self, From&& item, Room room) {
    auto locked = self.lock_.exclusive(To::push);
    State& state = self.state_.write();
    if (room == Room::reserved) --state.reserved;
    const PushResult result = self.find_room(state);
    if (result != PushResult::accepted) return result;
    self.append(state, std::forward<From>(item));
    self.unlock_and_wake_home(locked, state);
    return result;
  }

  void unlock_and_wake_home(auto& locked, State& state) {
    const bool wake = needs_wake(state);
    locked.unlock();
    if (wake) wake_home();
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
  DispatchResult dispatch(this auto& self, Turn& turn) {
    for (;;) {
      auto locked = self.lock_.exclusive(To::dispatch);
      State& state = self.state_.write();
      if (!self.claim(state, turn)) return self.stand_aside(locked, state);
      locked.unlock();
      if (!self.run_batch(turn)) return DispatchResult::done;
    }
  }

  /// For a thread that could claim nothing. Returns why.
  DispatchResult stand_aside(this auto& self, auto& locked, State& state) {
    if (self.is_reentry(state)) return DispatchResult::reentered;
    const bool done = state.totals.delivered == state.totals.pushed;
    if (!done && self.is_closed()) return DispatchResult::closed;
    self.unlock_and_wake_home(locked, state);
    return done ? DispatchResult::done : DispatchResult::left_to_another;
  }

  /// Delivers the batch, with no lock held. Returns whether to claim another.
  bool run_batch(this auto& self, Turn& turn) {
    auto& batch = *turn.batch;
    for (; batch.items_done < batch.items.size(); ++batch.items_done, batch.calls_begun = 0) {
      Item& item = batch.items[batch.items_done];
      self.deliver(item, turn);
      self.contain(turn, [&] { detail::dispose<Event>(item); });
    }
    batch.items.clear();
    return self.leave(turn, std::exchange(batch.items_done, 0));
  }

  /// Gives up ownership in the same locked step that looks at the FIFO: an event pushed before
  /// this is seen here, and the poll of one pushed later finds no owner.
  bool leave(Turn& turn, std::size_t delivered) {
    const bool out_of_time =
        turn.deadline != no_deadline && std::chrono::steady_clock::now() >= turn.deadline;
    auto locked = lock_.exclusive(To::leave);
    State& state = state_.write();
    state.totals.delivered += delivered;
    state.take_back(turn);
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
    leave(turn, 0);
  }

  // The owner's steps.

  void deliver(this auto& self, const Item& item, Turn& turn) {
    auto& batch = *turn.batch;
    if (detail::is_task<Event>(item)) {
      if (batch.calls_begun++ == 0) self.contain(turn, [&] { std::get<1>(item)->run(); });
      return;
    }
    while (batch.calls_begun < batch.listeners.size())
      self.call(batch.listeners[batch.calls_begun++], detail::event_in<Event>(item), turn);
  }

  void call(this auto& self, Listener<Event>* listener, const Event& event, Turn& turn) {
    if (self.begin_callback(listener, turn)) self.contain(turn, [&] { listener->on_event(event); });
    self.end_callback();
  }

  /// Marks the callback as begun, and then checks that the owner's list is not stale.
  bool begin_callback(Listener<Event>* listener, const Turn& turn) {
    // seq_cst pairs with unregister(): it sees our mark, or we see its removal.
    calling_.store(listener, std::memory_order_seq_cst);
    // The other half of that.
    if (removals_.load(std::memory_order_seq_cst) == turn.removals) return true;
    const auto locked = lock_.exclusive(To::see_listener);
    return state_.read().has(listener);
  }

  void end_callback() {
    // Release pairs with await_callback(): the callback is over before the listener is destroyed.
    calling_.store(nullptr, std::memory_order_release);
    // The same, for a remover that misses that moment because the listener was added again.
    callbacks_ended_.store(++callbacks_.write(), std::memory_order_release);
  }

  /// An error must not keep the other listeners from hearing, or the owner from leaving.
  void contain(Turn& turn, const auto& callback) {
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
    ++state.list_version;
    // seq_cst pairs with begin_callback().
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
      // The same.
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
      if (auto* ours = static_cast<detail::EventBatch<Event>*>(outer->holds))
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
