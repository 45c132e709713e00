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

namespace ringside {

template <class Event, class Sync = Native>
class NotifyQueue : public Dispatcher<Event, Sync> {
 public:
  using NotifyQueue::Dispatcher::Dispatcher;

  /// Waits for the calls that other threads are in, and drops what was not delivered.
  ~NotifyQueue() { shut_down(); }

  /// Holds the module lock. The end of the outermost one dispatches, and so may throw what a
  /// listener throws, unless an exception is already on its way out.
  class [[nodiscard]] ModuleLock {
   public:
    explicit ModuleLock(NotifyQueue& queue) : queue_(queue) { queue_.lock_module(); }
    ModuleLock(const ModuleLock&) = delete;
    ModuleLock& operator=(const ModuleLock&) = delete;
    ~ModuleLock() noexcept(false) {  // NOLINT(bugprone-exception-escape)
      detail::Call call(Sync::innermost_call(), nullptr);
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
  void unlock_module(this auto& self) {
    if (!self.module_lock_.held_here()) throw std::logic_error("this thread has no module lock");
    Call call = self.enter();
    call.stay(self.callers_);
    call.run([&] { self.leave_module(); });
  }
  /// How many times this thread holds the module lock.
  [[nodiscard]] std::size_t module_depth() const {
    return module_lock_.held_here() ? depth_.read() : 0;
  }

  /// Runs `make_change()` under the module lock, and announces the event that it returns.
  /// If the queue is full it is not run, so that no change goes unannounced.
  ChangeResult change(this auto& self, Strategy strategy, auto make_change) {
    Call call = self.enter();
    call.stay(self.callers_);
    return call.run(ChangeResult::made, [&] {
      if (strategy == Strategy::gate) return self.change_at_gate(make_change);
      const ChangeResult result = self.change_at_once(make_change);
      if (strategy != Strategy::wait || result != ChangeResult::made) return result;
      const bool in_a_circle = self.sync() == DispatchResult::in_a_circle;
      return in_a_circle ? ChangeResult::made_but_not_awaited : result;
    });
  }

  /// Dispatches until the FIFO is empty, or returns at once if there is an owner or a hold.
  DispatchResult poll(this auto& self) {
    if (self.module_lock_.held_here()) return DispatchResult::under_module_lock;
    return self.enter().run(DispatchResult::closed, [&] { return self.dispatch_all(); });
  }

  /// push() and then poll(), but at an idle queue one taking of the lock does for both.
  PushResult announce(this auto& self, Event&& event) {
    return self.announce_event(std::move(event));
  }
  PushResult announce(this auto& self, const Event& event)
    requires std::copy_constructible<Event>
  {
    return self.announce_event(event);
  }

  /// Returns when all that was pushed before the call has been delivered, by whichever thread.
  DispatchResult sync(this auto& self) {
    if (self.module_lock_.held_here()) return DispatchResult::under_module_lock;
    Call call = self.enter();
    return call.run(DispatchResult::closed, [&] { return self.await_delivery(call); });
  }

  /// The home thread's answer to a wake. Out of time, it asks for another wake and returns.
  void serve(this auto& self) {
    Call call = self.enter();
    // Batches begin small and double, so that slow listeners cannot take it far past its time.
    Turn turn{call, 1, deadline_after(self.time_slice_)};
    call.run([&] {
      while (self.serve_batch(turn)) {
      }
    });
  }

  /// Ends this thread's hold, and polls. Returns false if it has none.
  bool release(this auto& self) {
    Call call = self.enter();
    auto locked = self.lock_.exclusive(To::release);
    if (!self.end_hold(self.state_.write())) return false;
    call.stay(self.callers_);
    self.unlock_and_wake(locked, self.state_.write());
    self.poll();
    return true;
  }

  /// No callback to the listener is begun after this returns. It also waits for one in progress,
  /// unless told not to, or that would be waiting for itself. Do not wait while holding a lock that
  /// the callback takes; under the module lock that is refused, and nothing is removed.
  RemoveResult remove_listener(this auto& self, Listener<Event>& listener,
                               Removal removal = Removal::wait) {
    Call call = self.enter();
    auto locked = self.lock_.exclusive(To::remove_listener);
    const auto owner = self.state_.read().owner;
    const bool in_callback = owner == Sync::this_thread();
    if (removal == Removal::wait && !in_callback && self.module_lock_.held_here())
      return RemoveResult::refused_under_module_lock;
    const bool was_registered = self.unregister(self.state_.write(), listener);
    const auto result = was_registered ? RemoveResult::removed : RemoveResult::not_registered;
    if (removal == Removal::no_wait) return result;
    call.stay(self.callers_);
    locked.unlock();
    const bool is_over = in_callback ? !self.is_in_callback(listener)
                                     : self.await_callback(listener, was_registered, owner);
    return is_over ? result : RemoveResult::still_running;
  }

 protected:
  using Call = detail::Call;
  using To = detail::To;
  using Turn = detail::Turn<Event>;
  enum class Gate : std::uint8_t { open, closed, closed_by_us, gone };

  template <class From>
  PushResult announce_event(this auto& self, From&& event) {
    Call call = self.enter();
    PushResult result = PushResult::accepted;
    call.run([&] {
      if constexpr (detail::is_plain_data<Event>) {
        self.push_and_claim(call, std::forward<From>(event), result);
      } else {
        call.stay(self.callers_);
        result = self.push(std::forward<From>(event));
        call.check();
        self.poll();
      }
    });
    return result;
  }

  template <class From>
  void push_and_claim(this auto& self, Call& call, From&& event, PushResult& result) {
    Turn turn{call, self.batch_limit_};
    const bool in_module = self.module_lock_.held_here();
    auto locked = self.lock_.exclusive(To::announce);
    auto& state = self.state_.write();
    const bool is_first = !state.has_work();
    result = self.find_room(state);
    if (result == PushResult::accepted) self.append(state, std::forward<From>(event));
    // An owner looks at the FIFO again before it leaves, and the end of a hold polls.
    if (!state.idle() || in_module) return locked.unlock();
    const bool claimed = is_first && self.claim(state, turn);
    if (!claimed) call.stay(self.callers_);
    locked.unlock();
    if (!claimed || self.run_batch(turn)) self.dispatch(turn);
  }

  DispatchResult await_delivery(this auto& self, Call& call) {
    Turn turn{call, self.batch_limit_};
    auto locked = self.lock_.exclusive(To::see_progress);
    auto& state = self.state_;
    if (self.is_reentry(state.read()) || self.is_waking_home()) return DispatchResult::reentered;
    const std::uint64_t goal = state.read().totals.pushed;
    while (state.read().totals.delivered < goal) {
      if (self.is_closed()) return DispatchResult::closed;
      call.stay(self.callers_);
      if (self.claim(state.write(), turn)) {
        locked.unlock();
        if (self.run_batch(turn)) self.dispatch(turn);
        locked = self.lock_.exclusive(To::see_progress);
      } else if (self.needs_wake_first(state.write())) {
        locked.unlock();
        if (!self.wake_home()) return DispatchResult::left_to_another;
        locked = self.lock_.exclusive(To::see_progress);
      } else if (!self.wait_for_news(locked)) {
        return DispatchResult::in_a_circle;
      } else if (state.read().holder == Sync::this_thread()) {
        return DispatchResult::reentered;  // another thread has taken the hold for this one
      }
    }
    locked.unlock();
    return DispatchResult::done;
  }

  /// Returns whether there is more to serve, and time for it.
  bool serve_batch(this auto& self, Turn& turn) {
    auto locked = self.lock_.exclusive(To::serve);
    auto& state = self.state_.write();
    // Cleared as we claim: a push before this is taken now, and one after it finds an owner.
    state.wake_outstanding = false;
    if (self.module_lock_.held_here() || !self.claim(state, turn)) return false;
    locked.unlock();
    turn.batch_limit = std::min({turn.batch_limit * 2, self.batch_limit_, fifo_chunk_size});
    return self.run_batch(turn);
  }

  ChangeResult change_at_once(this auto& self, auto& make_change) {
    if (!self.lock_module_unless_circular()) return ChangeResult::would_wait_for_itself;
    return self.change_and_leave(make_change);
  }

  /// Changes only when no event is waiting or being heard. The next change must pass the gate too,
  /// so the state stays as it is until every listener has heard of it.
  ChangeResult change_at_gate(this auto& self, auto& make_change) {
    if (self.module_lock_.held_here()) return ChangeResult::would_wait_for_itself;
    Gate gate = Gate::closed;
    while (gate == Gate::closed) gate = self.try_gate();
    if (gate == Gate::gone) return ChangeResult::closed;
    if (gate == Gate::closed_by_us) return ChangeResult::would_wait_for_itself;
    return self.change_and_leave(make_change);
  }

  /// Keeps the module lock if the gate is open. If it is closed, waits until it may not be.
  Gate try_gate(this auto& self) {
    const Call& call = self.this_call();
    if (!self.lock_module_unless_circular()) return Gate::closed_by_us;
    const Gate gate = self.test_gate();
    // Not waiting under the module lock, which a callback may take.
    if (gate != Gate::open) self.drop_module_lock();
    if (gate != Gate::closed) return gate;
    const bool in_a_circle = self.sync() == DispatchResult::in_a_circle;
    if (call.is_destroyed()) return Gate::gone;
    return in_a_circle || !self.wait_for_no_owner() ? Gate::closed_by_us : Gate::closed;
  }

  Gate test_gate(this auto& self) {
    const auto locked = self.lock_.exclusive(To::test_gate);
    const auto& state = self.state_.read();
    if (self.is_closed()) return Gate::gone;
    if (self.is_reentry(state) || self.is_waking_home()) return Gate::closed_by_us;
    return state.has_owner() || state.has_work() ? Gate::closed : Gate::open;
  }

  /// Returns false if the owner waits for this thread.
  bool wait_for_no_owner(this auto& self) {
    auto locked = self.lock_.exclusive(To::see_owner);
    while (self.state_.read().has_owner() && !self.is_closed()) {
      if (!self.wait_for_news(locked)) return false;
    }
    return true;
  }

  /// The push comes before the unlock, or a later change could be announced first.
  ChangeResult change_and_leave(this auto& self, auto& make_change) {
    Call& call = self.this_call();
    const PushResult room = self.reserve();
    const auto change_and_push = [&] {
      const auto make = [&] { return detail::store_event<Event>(make_change); };
      self.enqueue(self.make_in_room(make), self.room_reserved());
    };
    if (room == PushResult::accepted) {
      call.keep(call.attempt(change_and_push, [&] { self.drop_module_lock(); }));
    }
    call.check();
    self.leave_module();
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
  void leave_module(this auto& self) {
    if (self.drop_module_lock()) self.dispatch_all();
  }

  /// Returns whether this was the outermost unlock.
  bool drop_module_lock() {
    if (--depth_.write() > 0) return false;
    module_lock_.unlock();
    return true;
  }

  DispatchResult dispatch_all(this auto& self) {
    Turn turn{self.this_call(), self.batch_limit_};
    return self.dispatch(turn);
  }

  void shut_down(this NotifyQueue& self) {
    const detail::Uncancellable uncancellable;
    Call call = self.enter();
    self.close(call);
    if (!self.module_lock_.held_here()) self.module_lock_.lock();
    self.depth_.write() = 0;
    self.module_lock_.unlock();
    self.await_callers();
    self.discard_items(call);
  }

  alignas(cache_line) typename Sync::Mutex module_lock_{{"module lock"}};
  typename Sync::template Plain<std::size_t> depth_{{"module depth"}};
};

}  // namespace ringside
