/// Lets a module that many threads call tell its listeners what happened. The queue has no thread
/// of its own: whichever thread produced an event tries to dispatch before it leaves the module.
///
///     producers --push--> [ FIFO ] --one owner at a time--> listeners
///
/// Any thread may push. Listeners hear events in the one order in which they were pushed, no two
/// callbacks overlap, and none runs under a lock of the queue, so a callback may call back in.
/// Each accepted event reaches each listener that was registered throughout exactly once.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <ringside/notify/dispatcher.hpp>
#include <ringside/notify/types.hpp>
#include <ringside/sync.hpp>
#include <stdexcept>
#include <utility>
#include <variant>

namespace ringside {

template <class Event, class Sync = Native, class Derived = void>
class NotifyQueue
    : public Dispatcher<Event, Sync, MostDerived<Derived, NotifyQueue<Event, Sync, Derived>>> {
  using Base = Dispatcher<Event, Sync, MostDerived<Derived, NotifyQueue>>;
  using Call = detail::Call;

 public:
  using Base::Base;
  using typename Base::ThreadId;

  /// Waits for the calls that other threads are in, and drops what was not delivered.
  ~NotifyQueue() {
    const detail::Uncancellable uncancellable;
    Call call = this->enter();
    this->close(call);
    if (!module_lock_.held_here()) module_lock_.lock();
    depth_.write() = 0;
    module_lock_.unlock();
    this->await_callers();
    this->discard_items(call);
  }

  /// Holds the module lock. The end of the outermost one dispatches, and so may throw what a
  /// listener throws, unless an exception is already on its way out.
  class [[nodiscard]] ModuleLock {
   public:
    explicit ModuleLock(NotifyQueue& queue) : queue_(queue) { queue_.lock_module(); }
    ModuleLock(const ModuleLock&) = delete;
    ModuleLock& operator=(const ModuleLock&) = delete;
    ~ModuleLock() noexcept(false) {  // NOLINT(bugprone-exception-escape)
      Call call(Sync::innermost_call(), nullptr);
      call.contain([this] { queue_.unlock_module(); });
      if (std::uncaught_exceptions() == unwinding_) call.throw_kept();
    }

   private:
    NotifyQueue& queue_;
    int unwinding_ = std::uncaught_exceptions();
  };

  /// The recursive lock for the module's own state. Push under it, so that the order of the events
  /// is the order of the changes.
  void lock_module() {
    if (!module_lock_.held_here()) module_lock_.lock();
    ++depth_.write();
  }
  void unlock_module() {
    if (!module_lock_.held_here()) throw std::logic_error("this thread has no module lock");
    Call call = this->enter();
    call.stay(callers_);
    call.run(true, [&] { return self().leave_module(), true; });
  }
  /// How many times this thread holds the module lock.
  [[nodiscard]] std::size_t module_depth() const {
    return module_lock_.held_here() ? depth_.read() : 0;
  }

  /// Runs `make_change()` under the module lock, and announces the event that it returns.
  /// If the queue is full it is not run, so that no change goes unannounced.
  template <class Change>
  ChangeResult change(Strategy strategy, Change make_change) {
    Call call = this->enter();
    call.stay(callers_);
    return call.run(ChangeResult::made, [&] {
      if (strategy == Strategy::gate) return self().change_at_gate(make_change);
      const ChangeResult result = change_at_once(make_change);
      if (strategy != Strategy::wait || result != ChangeResult::made) return result;
      return sync() == DispatchResult::in_a_circle ? ChangeResult::made_but_not_awaited : result;
    });
  }

  /// Dispatches until the FIFO is empty, or returns at once if there is an owner or a hold.
  DispatchResult poll() {
    if (module_lock_.held_here()) return DispatchResult::under_module_lock;
    return this->enter().run(DispatchResult::closed, [&] { return dispatch_all(); });
  }

  /// push() and then poll(), but faster: at an idle queue the event need not pass through the FIFO.
  PushResult announce(Event&& event) { return announce_event(std::move(event)); }
  PushResult announce(const Event& event)
    requires std::copy_constructible<Event>
  {
    return announce_event(event);
  }

  /// Returns when all that was pushed before the call has been delivered, by whichever thread.
  DispatchResult sync() {
    if (module_lock_.held_here()) return DispatchResult::under_module_lock;
    Call call = this->enter();
    return call.run(DispatchResult::closed, [&] { return await_delivery(call); });
  }

  /// The home thread's answer to a wake. Out of time, it asks for another wake and returns.
  void serve() {
    Call call = this->enter();
    // Batches begin small and double, so that slow listeners cannot take it far past its time.
    Turn turn{call, 1, deadline_after(this->time_slice_)};
    call.run(true, [&] {
      while (serve_batch(turn)) {
      }
      return true;
    });
  }

  /// Ends this thread's hold, and polls. Returns false if it has none.
  bool release() {
    Call call = this->enter();
    auto locked = lock_.exclusive();
    if (!self().end_hold(state_.write())) return false;
    call.stay(callers_);
    this->unlock_and_wake(locked, state_.write());
    poll();
    return true;
  }

  /// No callback to the listener is begun after this returns. It also waits for one in progress,
  /// unless told not to, or that would be waiting for itself. Do not wait while holding a lock that
  /// the callback takes; under the module lock that is refused, and nothing is removed.
  RemoveResult remove_listener(Listener<Event>& listener, Removal removal = Removal::wait) {
    Call call = this->enter();
    auto locked = lock_.exclusive();
    const ThreadId owner = state_.read().owner;
    const bool in_callback = owner == Sync::this_thread();
    if (removal == Removal::wait && !in_callback && module_lock_.held_here()) {
      return RemoveResult::refused_under_module_lock;
    }
    const bool was_registered = this->unregister(state_.write(), listener);
    const auto result = was_registered ? RemoveResult::removed : RemoveResult::not_registered;
    if (removal == Removal::no_wait) return result;
    call.stay(callers_);
    locked.unlock();
    const bool is_over = in_callback ? !self().is_in_callback(listener)
                                     : self().await_callback(listener, was_registered, owner);
    return is_over ? result : RemoveResult::still_running;
  }

 protected:
  using Base::batch_limit_;
  using Base::callers_;
  using Base::lock_;
  using Base::self;
  using Base::state_;
  using Base::this_call;
  using typename Base::Item;
  using typename Base::Room;
  using typename Base::State;
  using typename Base::Turn;
  enum class Gate : std::uint8_t { open, closed, closed_by_us, gone };

  template <class From>
  PushResult announce_event(From&& event) {
    Call call = this->enter();
    PushResult result = PushResult::accepted;
    return call.run(result, [&] {
      if constexpr (detail::is_plain_data<Event>) {
        Item item(std::in_place_index<0>, std::forward<From>(event));
        announce_item(call, item, result);
      } else {
        call.stay(callers_);
        result = this->push(std::forward<From>(event));
        call.check();
        poll();
      }
      return result;
    });
  }

  void announce_item(Call& call, Item& item, PushResult& result) {
    Turn turn{call, batch_limit_};
    const bool in_module = module_lock_.held_here();
    auto locked = lock_.exclusive();
    State& state = state_.write();
    result = this->find_room(state);
    const bool fits = result == PushResult::accepted;
    if (fits && !in_module && self().claim_for(item, state, turn)) {
      locked.unlock();
      if (turn.batch ? self().run_batch(turn) : deliver_in_hand(item, turn)) dispatch_the_rest();
      return;
    }
    if (fits) self().append(state, std::get<0>(std::move(item)));
    // An owner looks at the FIFO again before it leaves, and the end of a hold polls.
    if (!state.idle() || in_module) return locked.unlock();
    call.stay(callers_);
    locked.unlock();
    dispatch_the_rest();
  }

  DispatchResult await_delivery(Call& call) {
    Turn turn{call, batch_limit_};
    auto locked = lock_.exclusive();
    if (self().is_reentry(state_.read())) return DispatchResult::reentered;
    if (this->is_waking_home()) return DispatchResult::reentered;
    const std::uint64_t goal = state_.read().totals.pushed;
    while (state_.read().totals.delivered < goal) {
      if (this->is_closed()) return DispatchResult::closed;
      call.stay(callers_);
      if (self().claim(state_.write(), turn)) {
        locked.unlock();
        if (self().run_batch(turn)) self().dispatch(turn);
        locked.lock();
      } else if (self().needs_wake_first(state_.write())) {
        locked.unlock();
        if (!this->wake_home()) return DispatchResult::left_to_another;
        locked.lock();
      } else if (!this->wait_for_news(locked)) {
        return DispatchResult::in_a_circle;
      } else if (state_.read().holder == Sync::this_thread()) {
        return DispatchResult::reentered;  // another thread has taken the hold for this one
      }
    }
    locked.unlock();
    return DispatchResult::done;
  }

  /// Returns whether there is more to serve, and time for it.
  bool serve_batch(Turn& turn) {
    auto locked = lock_.exclusive();
    // Cleared as we claim: a push before this is taken now, and one after it finds an owner.
    state_.write().wake_outstanding = false;
    if (module_lock_.held_here() || !self().claim(state_.write(), turn)) return false;
    locked.unlock();
    turn.batch_limit = std::min({turn.batch_limit * 2, batch_limit_, Fifo<Item>::chunk_size});
    return self().run_batch(turn);
  }

  template <class Change>
  ChangeResult change_at_once(Change& make_change) {
    if (!lock_module_unless_circular()) return ChangeResult::would_wait_for_itself;
    return self().change_and_leave(make_change);
  }

  /// Changes only when no event is waiting or being heard. The next change must pass the gate too,
  /// so the state stays as it is until every listener has heard of it.
  template <class Change>
  ChangeResult change_at_gate(Change& make_change) {
    if (module_lock_.held_here()) return ChangeResult::would_wait_for_itself;
    Gate gate = Gate::closed;
    while (gate == Gate::closed) gate = self().try_gate();
    if (gate == Gate::gone) return ChangeResult::closed;
    if (gate == Gate::closed_by_us) return ChangeResult::would_wait_for_itself;
    return self().change_and_leave(make_change);
  }

  /// Keeps the module lock if the gate is open. If it is closed, waits until it may not be.
  Gate try_gate() {
    if (!lock_module_unless_circular()) return Gate::closed_by_us;
    const Gate gate = self().test_gate();
    // Not waiting under the module lock, which a callback may take.
    if (gate != Gate::open) drop_module_lock();
    if (gate != Gate::closed) return gate;
    const bool in_a_circle = self().sync() == DispatchResult::in_a_circle;
    if (this_call().is_destroyed()) return Gate::gone;
    return in_a_circle || !wait_for_no_owner() ? Gate::closed_by_us : Gate::closed;
  }

  Gate test_gate() {
    const auto locked = lock_.exclusive();
    const State& state = state_.read();
    if (this->is_closed()) return Gate::gone;
    if (self().is_reentry(state) || this->is_waking_home()) return Gate::closed_by_us;
    return state.owner == ThreadId{} && !state.has_work() ? Gate::open : Gate::closed;
  }

  /// Returns false if the owner waits for this thread.
  bool wait_for_no_owner() {
    auto locked = lock_.exclusive();
    while (state_.read().owner != ThreadId{} && !this->is_closed()) {
      if (!this->wait_for_news(locked)) return false;
    }
    return true;
  }

  /// The push comes before the unlock, or a later change could be announced first.
  template <class Change>
  ChangeResult change_and_leave(Change& make_change) {
    Call& call = this_call();
    const PushResult room = this->reserve();
    const auto change_and_push = [&] {
      const auto make = [&] { return detail::store_event<Event>(make_change); };
      self().enqueue(this->make_in_room(make), this->room_reserved());
    };
    if (room == PushResult::accepted) {
      call.keep(call.attempt(change_and_push, [this] { drop_module_lock(); }));
    }
    call.check();
    self().leave_module();
    call.throw_kept();
    if (room == PushResult::closed) return ChangeResult::closed;
    return room == PushResult::full ? ChangeResult::full : ChangeResult::made;
  }

  bool lock_module_unless_circular() {
    if (!module_lock_.held_here() && !module_lock_.lock_unless_circular()) return false;
    ++depth_.write();
    return true;
  }

  /// Callbacks run after the outermost unlock, so they may take locks in any order.
  void leave_module() {
    if (drop_module_lock()) dispatch_all();
  }

  /// Returns whether this was the outermost unlock.
  bool drop_module_lock() {
    if (--depth_.write() > 0) return false;
    module_lock_.unlock();
    return true;
  }

  /// Returns whether more has been pushed meanwhile.
  bool deliver_in_hand(const Item& item, Turn& turn) {
    self().deliver(item, turn);
    return self().leave(turn, 1);
  }

  /// Out of line, as announce() seldom needs it and is quicker without it.
  [[gnu::noinline]] void dispatch_the_rest() { dispatch_all(); }

  DispatchResult dispatch_all() {
    Turn turn{this_call(), batch_limit_};
    return self().dispatch(turn);
  }

  alignas(cache_line) typename Sync::Mutex module_lock_{{"module lock"}};
  typename Sync::template Plain<std::size_t> depth_{{"module depth"}};
};

}  // namespace ringside
