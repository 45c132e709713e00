/// The notify queue's wrong steps. Each replaces one function of the library.
#pragma once

#include <ringside/notify/queue.hpp>

namespace ringside::scenario {

enum class NotifyFlaw : std::uint8_t {
  none,
  push_unlocked,
  dispatch_locked,
  reentrant_sync,
  leave_early,
  throw_owner,
  remove_no_wait,
  second_remover,
  release_in_callback,
  wait_is_not_realtime,
};

template <class Event, class Sync, class Derived>
class FlawedQueue : public NotifyQueue<Event, Sync, Derived> {
  using Base = NotifyQueue<Event, Sync, Derived>;

 protected:
  using Base::lock_;
  using Base::state_;
  using typename Base::State;
  using typename Base::Turn;

 public:
  using typename Base::ThreadId;

  FlawedQueue(NotifyOptions options, Home<typename Sync::ThreadId> home, NotifyFlaw flaw)
      : Base(std::move(options), std::move(home)), flaw_(flaw) {}

  template <class Change>
  ChangeResult change_and_leave(Change& make_change) {
    return has(NotifyFlaw::push_unlocked) ? push_unlocked(make_change)
                                          : Base::change_and_leave(make_change);
  }
  template <class Change>
  ChangeResult change_at_gate(Change& make_change) {
    return has(NotifyFlaw::wait_is_not_realtime) ? wait_is_not_realtime(make_change)
                                                 : Base::change_at_gate(make_change);
  }
  void leave_module() {
    has(NotifyFlaw::dispatch_locked) ? dispatch_locked() : Base::leave_module();
  }
  bool is_reentry(const State& state) {
    return has(NotifyFlaw::reentrant_sync) ? reentrant_sync(state) : Base::is_reentry(state);
  }
  bool leave(Turn& turn, std::size_t delivered) {
    if (has(NotifyFlaw::leave_early)) return leave_early(turn, delivered);
    return has(NotifyFlaw::throw_owner) ? throw_owner(turn, delivered)
                                        : Base::leave(turn, delivered);
  }
  bool await_callback(Listener<Event>& listener, bool was_registered, ThreadId owner) {
    if (has(NotifyFlaw::remove_no_wait)) return remove_no_wait();
    return has(NotifyFlaw::second_remover) ? second_remover(listener, was_registered, owner)
                                           : Base::await_callback(listener, was_registered, owner);
  }
  bool end_hold(State& state) {
    return has(NotifyFlaw::release_in_callback) ? release_in_callback(state)
                                                : Base::end_hold(state);
  }

 private:
  [[nodiscard]] bool has(NotifyFlaw flaw) const { return __builtin_expect(flaw_ == flaw, 0) != 0; }

  template <class Change>
  ChangeResult push_unlocked(Change& make_change) {
    const bool has_room = this->reserve() == PushResult::accepted;
    const Event event = has_room ? make_change() : Event{};
    this->drop_module_lock();
    // Another thread can make the next change, and push it, before we push ours.
    if (has_room) this->enqueue(event, this->room_reserved());
    this->poll();
    return has_room ? ChangeResult::made : ChangeResult::full;
  }

  void dispatch_locked() {
    // Every callback now runs under the module lock.
    if (this->module_depth() == 1) this->dispatch_all();
    this->drop_module_lock();
  }

  bool reentrant_sync(const State& state) {
    // An owner that calls sync will wait for the owner to finish.
    return state.holder == Sync::this_thread();
  }

  bool leave_early(Turn& turn, std::size_t delivered) {
    auto locked = lock_.exclusive();
    const bool saw_empty = state_.read().fifo.empty();
    locked.unlock();
    // An event pushed here finds an owner, who has already decided to go.
    return Base::leave(turn, delivered) && !saw_empty;
  }

  bool throw_owner(Turn& turn, std::size_t delivered) {
    // The exception goes straight out, past the step that gives ownership up.
    if (turn.call.has_error()) return false;
    return Base::leave(turn, delivered);
  }

  bool remove_no_wait() {
    // The listener is off the list, but its callback may be running.
    return true;
  }

  bool second_remover(Listener<Event>& listener, bool was_registered, ThreadId owner) {
    // "Someone else removed it", who may not have waited, or may be waiting still.
    return !was_registered || Base::await_callback(listener, was_registered, owner);
  }

  bool release_in_callback(State& state) {
    // With one field for both, an owner looks just like a thread that has the hold.
    if (state.owner != Sync::this_thread()) return Base::end_hold(state);
    state.owner = {};
    return true;
  }

  template <class Change>
  ChangeResult wait_is_not_realtime(Change& make_change) {
    this->sync();
    // Nothing stops another thread's change between that sync and the end of our callbacks.
    const ChangeResult result = this->change_at_once(make_change);
    this->sync();
    return result;
  }

  NotifyFlaw flaw_;
};

}  // namespace ringside::scenario
