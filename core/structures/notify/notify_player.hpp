#pragma once

#include "model/world.hpp"
#include "structures/notify/checked_listener.hpp"
#include "structures/notify/checked_queue.hpp"

namespace ringside::core {

enum class NotifyVerb : std::uint8_t {
  change,
  push,
  announce,
  poll,
  sync,
  hold,
  release,
  add,
  remove,
  remove_nowait,
  destroy,
  raise,
  read,
  lock_module,
  unlock_module,
  lock_user,
  unlock_user,
  serve,
};

/// A thread that calls into the module, and so may find itself running the listeners.
template <class Sync, class World>
class NotifyPlayer final : public Player {
 public:
  NotifyPlayer(World& world, const Part& part) : Player(part, 0), world_(world) {}

  void leave() override {
    activity_ = "leave";
    give_back_locks(0, 0);
    if (has_hold_) surviving_listeners([this] { release(); });
  }

  /// Runs a listener's script, inside its callback. Returns whether the callback is to throw.
  [[gnu::noinline]] bool run_callback(const Script& script) {
    const std::size_t module_depth = world_.queue().module_depth();
    const int user_depth = user_depth_;
    ++callback_depth_;
    const auto raise = std::ranges::find_if(
        script, [](const Operation& operation) { return operation.is(NotifyVerb::raise); });
    std::for_each(script.begin(), raise, [this](const Operation& each) { perform(each, {}); });
    give_back_locks(module_depth, user_depth);
    --callback_depth_;
    return raise != script.end();
  }

  int counts = 0;            ///< Unused, as the queue keeps its own totals.
  bool owes_a_poll = false;  ///< It has pushed, and not yet done anything that dispatches.

 private:
  friend class LogPlayer;

  [[gnu::flatten]] Outcome play(const std::stop_token& /*stop*/) override {
    activity_ = "change";
    ChangeResult result = ChangeResult::made;
    surviving_listeners([&] { result = change(); });
    return result == ChangeResult::made ? Outcome::progress : Outcome::idle;
  }

  void perform(const Operation& operation, const std::stop_token& stop) override {
    surviving_listeners([&] { carry_out(operation, stop); });
  }

  void carry_out(const Operation& operation, const std::stop_token& stop) {
    auto& queue = world_.queue();
    switch (static_cast<NotifyVerb>(operation.verb)) {
      case NotifyVerb::change: change(); return;
      case NotifyVerb::push: return push();
      case NotifyVerb::announce: return announce();
      case NotifyVerb::poll: polls(); return NotifyFacts::note("polled", queue.poll());
      case NotifyVerb::sync: return sync();
      case NotifyVerb::hold: return hold();
      case NotifyVerb::release: return release();
      case NotifyVerb::add: return add(world_.listener(operation.name));
      case NotifyVerb::remove: return remove(world_.listener(operation.name), Removal::wait);
      case NotifyVerb::remove_nowait:
        return remove(world_.listener(operation.name), Removal::no_wait);
      case NotifyVerb::destroy:
        engine::act({"destroys"});
        world_.listener(operation.name).destroy();
        return NotifyFacts::note("destroyed", operation.name);
      case NotifyVerb::read:
        queue.lock_module();
        NotifyFacts::note("read-module", world_.module_state.get());
        return unlock_module();
      case NotifyVerb::lock_module: return queue.lock_module();
      case NotifyVerb::unlock_module: return unlock_module();
      case NotifyVerb::lock_user:
        if (user_depth_++ == 0) world_.user_lock.lock();
        return;
      case NotifyVerb::unlock_user: return unlock_user();
      case NotifyVerb::serve: return serve(stop);
      case NotifyVerb::raise: return;  // run_callback() stops before it
    }
  }

  /// A listener's throw is an ordinary result for whoever was dispatching.
  void surviving_listeners(auto action) {
    try {
      action();
    } catch (const ListenerError&) {
      NotifyFacts::note("caught");
    }
  }

  void polls() { owes_a_poll = false; }

  ChangeResult change() {
    std::uint64_t state = 0;
    const ChangeResult result = world_.queue().change(world_.strategy, [&] {
      polls();
      engine::act({"state", world_.module_state.get() + 1});
      state = world_.module_state.get() + 1;
      world_.module_state.set(state);
      return Announcement{.state = state};
    });
    if (result == ChangeResult::made) {
      NotifyFacts::note("changed", state);
    } else {
      NotifyFacts::note("not-changed", result == ChangeResult::full);
    }
    return result;
  }

  void push() {
    if (world_.queue().push({}) == PushResult::full) return NotifyFacts::note("not-pushed");
    owes_a_poll = owes_a_poll || callback_depth_ == 0;
    NotifyFacts::note("pushed");
  }

  void announce() {
    polls();
    const bool accepted = world_.queue().announce({}) == PushResult::accepted;
    accepted ? NotifyFacts::note("announced") : NotifyFacts::note("not-announced");
  }

  void sync() {
    auto& queue = world_.queue();
    std::uint64_t pushed = 0;
    polls();
    // Under the module lock it takes no step.
    if (queue.module_depth() == 0) engine::as_next_step_begins([&] { pushed = queue.pushed(); });
    const DispatchResult result = queue.sync();
    if (result == DispatchResult::done && queue.delivered() < pushed) {
      engine::fail(notify_violation("sync-early"), {},
                   "sync returned before event {} was delivered", pushed);
    }
    NotifyFacts::note("synced", result);
  }

  void hold() {
    const bool held = world_.queue().hold();
    has_hold_ = has_hold_ || held;
    NotifyFacts::note("held", held);
  }

  void release() {
    if (std::exchange(has_hold_, false)) polls();
    const bool released = world_.queue().release();
    NotifyFacts::note("released", released);
  }

  void add(CheckedListener<Sync, World>& listener) {
    listener.before_add();
    const bool added = world_.queue().add_listener(listener);
    listener.after_add();
    NotifyFacts::note("added", listener.name, added);
  }

  void remove(CheckedListener<Sync, World>& listener, Removal removal) {
    listener.may_be_absent();
    const int adds = listener.before_remove();
    if (world_.queue().remove_listener(listener, removal) ==
        RemoveResult::refused_under_module_lock) {
      return NotifyFacts::note("not-removed", listener.name);
    }
    if (removal == Removal::wait) listener.after_remove(adds);
    NotifyFacts::note("removed", listener.name);
  }

  void unlock_module() {
    polls();
    world_.queue().unlock_module();
  }

  void unlock_user() {
    if (--user_depth_ == 0) world_.user_lock.unlock();
  }

  void give_back_locks(std::size_t module_depth, int user_depth) {
    while (user_depth_ > user_depth) unlock_user();
    while (world_.queue().module_depth() > module_depth) {
      surviving_listeners([this] { unlock_module(); });
    }
  }

  /// The home thread's event loop. It ends when nothing else can run.
  void serve(const std::stop_token& stop) {
    polls();
    while (world_.await_wake(stop)) surviving_listeners([this] { world_.queue().serve(); });
    NotifyFacts::note("served");
  }

  World& world_;
  bool has_hold_ = false;
  int user_depth_ = 0;
  int callback_depth_ = 0;
};

}  // namespace ringside::core
