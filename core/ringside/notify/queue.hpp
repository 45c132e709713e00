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

 public:
  using Base::Base;
  using typename Base::ThreadId;

  /// Holds the module lock. The end of the outermost one dispatches, and so may throw what a
  /// listener throws, unless an exception is already on its way out.
  class [[nodiscard]] ModuleLock {
   public:
    explicit ModuleLock(NotifyQueue& queue) : queue_(queue) { queue_.lock_module(); }
    ModuleLock(const ModuleLock&) = delete;
    ModuleLock& operator=(const ModuleLock&) = delete;
    ~ModuleLock() noexcept(false) {  // NOLINT(bugprone-exception-escape)
      const std::exception_ptr error = Base::error_of([this] { queue_.unlock_module(); });
      if (error && std::uncaught_exceptions() == unwinding_) std::rethrow_exception(error);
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
    self().leave_module();
  }
  /// How many times this thread holds the module lock.
  [[nodiscard]] std::size_t module_depth() const {
    return module_lock_.held_here() ? depth_.read() : 0;
  }

  /// Runs `make_change()` under the module lock, and announces the event that it returns.
  /// If the queue is full it is not run, so that no change goes unannounced.
  template <class Change>
  ChangeResult change(Strategy strategy, Change make_change) {
    if (strategy == Strategy::gate) return self().change_at_gate(make_change);
    const ChangeResult result = change_at_once(make_change);
    if (strategy == Strategy::wait && result == ChangeResult::made) sync();
    return result;
  }

  /// Dispatches until the FIFO is empty, or returns at once if there is an owner or a hold.
  DispatchResult poll() {
    if (module_lock_.held_here()) return DispatchResult::under_module_lock;
    return dispatch_all();
  }

  /// push() and then poll(), but faster: at an idle queue the event need not pass through the FIFO.
  PushResult announce(Event event) {
    Item item(std::in_place_index<0>, std::move(event));
    std::exception_ptr error;
    Turn turn{error, options_.batch_limit};
    const bool in_module = module_lock_.held_here();
    auto locked = lock_.exclusive();
    State& state = state_.write();
    const bool fits = this->has_room(state);
    if (fits && !in_module && self().claim_for(item, state, turn)) {
      locked.unlock();
      deliver_in_hand(item, turn);
      return PushResult::accepted;
    }
    if (fits) self().append(state, std::get<0>(std::move(item)));
    // An owner looks at the FIFO again before it leaves, and the end of a hold polls.
    const bool needs_poll = state.idle();
    locked.unlock();
    if (needs_poll && !in_module) dispatch_the_rest();
    return fits ? PushResult::accepted : PushResult::full;
  }

  /// Returns when all that was pushed before the call has been delivered, by whichever thread.
  DispatchResult sync() {
    if (module_lock_.held_here()) return DispatchResult::under_module_lock;
    std::exception_ptr error;
    Turn turn{error, options_.batch_limit};
    auto locked = lock_.exclusive();
    if (self().is_reentry(state_.read())) return DispatchResult::reentered;
    const std::uint64_t goal = state_.read().totals.pushed;
    while (state_.read().totals.delivered < goal) {
      if (self().claim(state_.write(), turn)) {
        locked.unlock();
        if (self().run_batch(turn)) self().dispatch(turn);
        locked.lock();
      } else {
        this->wait_for_news(locked);
      }
    }
    locked.unlock();
    return finish(turn, DispatchResult::done);
  }

  /// The home thread's answer to a wake. Out of time, it asks for another wake and returns.
  void serve() {
    // Batches begin small and double, so that slow listeners cannot take it far past its time.
    std::exception_ptr error;
    Turn turn{error, 1, deadline_after(this->home_.time_slice)};
    for (bool more = true; more;) {
      auto locked = lock_.exclusive();
      // Cleared as we claim: a push before this is taken now, and one after it finds an owner.
      state_.write().wake_outstanding = false;
      if (module_lock_.held_here() || !self().claim(state_.write(), turn)) break;
      locked.unlock();
      more = self().run_batch(turn);
      turn.batch_limit =
          std::min({turn.batch_limit * 2, options_.batch_limit, Fifo<Item>::chunk_size});
    }
    finish(turn, DispatchResult::done);
  }

  /// Ends this thread's hold, and polls. Returns false if it has none.
  bool release() {
    auto locked = lock_.exclusive();
    if (!self().end_hold(state_.write())) return false;
    this->unlock_and_wake(locked, state_.write());
    poll();
    return true;
  }

  /// No callback to the listener is begun after this returns. It also waits for one in progress,
  /// unless told not to or called from a callback. Do not wait while holding a lock that the
  /// callback takes; under the module lock that is refused, and nothing is removed.
  RemoveResult remove_listener(Listener<Event>& listener, Removal removal = Removal::wait) {
    auto locked = lock_.exclusive();
    const bool waits = removal == Removal::wait && state_.read().owner != Sync::this_thread();
    if (waits && module_lock_.held_here()) return RemoveResult::refused_under_module_lock;
    const bool was_registered = this->unregister(state_.write(), listener);
    locked.unlock();
    if (waits) self().await_callback(listener, was_registered);
    return was_registered ? RemoveResult::removed : RemoveResult::not_registered;
  }

 protected:
  using Base::lock_;
  using Base::options_;
  using Base::self;
  using Base::state_;
  using typename Base::Item;
  using typename Base::Room;
  using typename Base::State;
  using typename Base::Turn;
  enum class Gate : std::uint8_t { open, closed, closed_by_us };

  template <class Change>
  ChangeResult change_at_once(Change& make_change) {
    lock_module();
    return self().change_and_leave(make_change);
  }

  /// Changes only when no event is waiting or being heard. The next change must pass the gate too,
  /// so the state stays as it is until every listener has heard of it.
  template <class Change>
  ChangeResult change_at_gate(Change& make_change) {
    if (module_lock_.held_here()) return ChangeResult::would_wait_for_itself;
    Gate gate = Gate::closed;
    while (gate == Gate::closed) gate = self().try_gate();
    if (gate == Gate::closed_by_us) return ChangeResult::would_wait_for_itself;
    return self().change_and_leave(make_change);
  }

  /// Keeps the module lock if the gate is open. If it is closed, waits until it may not be.
  Gate try_gate() {
    lock_module();
    const Gate gate = self().test_gate();
    // Not waiting under the module lock, which a callback may take.
    if (gate != Gate::open) drop_module_lock();
    if (gate == Gate::closed) {
      self().sync();
      wait_for_no_owner();
    }
    return gate;
  }

  Gate test_gate() {
    const auto locked = lock_.exclusive();
    const State& state = state_.read();
    if (self().is_reentry(state)) return Gate::closed_by_us;
    return state.owner == ThreadId{} && state.fifo.empty() ? Gate::open : Gate::closed;
  }

  void wait_for_no_owner() {
    auto locked = lock_.exclusive();
    while (state_.read().owner != ThreadId{}) this->wait_for_news(locked);
  }

  /// The push comes before the unlock, or a later change could be announced first.
  template <class Change>
  ChangeResult change_and_leave(Change& make_change) {
    const bool has_room = reserve();
    const std::exception_ptr error = Base::error_of([&] {
      if (has_room) self().enqueue(run_change(make_change), room_of_a_change());
    });
    self().leave_module();
    if (error) std::rethrow_exception(error);
    return has_room ? ChangeResult::made : ChangeResult::full;
  }

  /// If the change throws, its room is given back.
  template <class Change>
  Event run_change(Change& make_change) {
    try {
      return make_change();
    } catch (...) {
      if (room_of_a_change() == Room::reserved) {
        const auto locked = lock_.exclusive();
        --state_.write().reserved;
      }
      throw;
    }
  }

  [[nodiscard]] Room room_of_a_change() const {
    return options_.capacity == NotifyOptions::unbounded ? Room::unreserved : Room::reserved;
  }

  bool reserve() {
    if (room_of_a_change() == Room::unreserved) return true;
    const auto locked = lock_.exclusive();
    if (!this->has_room(state_.write())) return false;
    ++state_.write().reserved;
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

  void deliver_in_hand(const Item& item, Turn& turn) {
    self().deliver(item, turn);
    if (self().leave(turn, 1)) return dispatch_the_rest(std::move(turn.error));
    finish(turn, DispatchResult::done);
  }

  /// Out of line, as announce() seldom needs it and is quicker without it.
  [[gnu::noinline]] void dispatch_the_rest(std::exception_ptr error = nullptr) {
    dispatch_all(std::move(error));
  }

  DispatchResult dispatch_all(std::exception_ptr error = nullptr) {
    Turn turn{error, options_.batch_limit};
    return finish(turn, self().dispatch(turn));
  }

  static DispatchResult finish(const Turn& turn, DispatchResult result) {
    if (turn.error) std::rethrow_exception(turn.error);
    return result;
  }

  alignas(cache_line) typename Sync::Mutex module_lock_{{"module lock"}};
  typename Sync::template Plain<std::size_t> depth_{{"module depth"}};
};

}  // namespace ringside
