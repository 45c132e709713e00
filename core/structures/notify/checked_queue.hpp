/// The notify queue, with what its checks and its picture need. It never asks which flaw is on.
#pragma once

#include "engine/observed/ghost.hpp"
#include "engine/observed/probes.hpp"
#include "structures/notify/notify_digests.hpp"
#include "structures/notify/notify_flaws.hpp"

namespace ringside::core {

template <class Sync>
class CheckedQueue : public with_notify_flaws<NotifyQueue<Announcement, Sync>> {
  using Base = with_notify_flaws<NotifyQueue<Announcement, Sync>>;
  using Item = detail::Item<Announcement>;
  using State = detail::QueueState<Announcement, typename Sync::ThreadId>;
  using Turn = detail::Turn<Announcement>;

 public:
  /// A `batch` of 0 is one event when slowed down, and otherwise as many as the queue will take.
  CheckedQueue(std::size_t capacity, std::size_t batch, Home<typename Sync::ThreadId> home,
               const Flaw* flaw)
      : Base(flaw, NotifyOptions{.capacity = bound(capacity), .batch_limit = bound(batch)},
             std::move(home)),
        one_when_watched_(batch == 0) {}

  [[nodiscard]] std::uint64_t pushed() const { return pushed_.get(); }
  [[nodiscard]] std::uint64_t delivered() const { return delivered_.get(); }
  /// While no thread runs.
  [[nodiscard]] const auto& state() const { return this->state_.read(); }

  void append(State& state, auto&& item) {
    Base::append(state, stamped(item, state.totals.pushed + 1));
  }

  bool claim(State& state, Turn& turn) {
    if (one_when_watched_ && engine::watched()) turn.batch_limit = 1;
    if (!Base::claim(state, turn)) return false;
    batch_end_.store(std::get<0>(turn.batch->items.back()).serial, std::memory_order_relaxed);
    delivering_.set(std::get<0>(turn.batch->items.front()));
    return true;
  }

  void deliver(const Item& item, Turn& turn) {
    const Announcement& event = std::get<0>(item);
    delivering_.set(event);
    by_result_and_error(turn, [&] {
      Base::deliver(item, turn);
      return true;
    });
    delivered_.set(event.serial);
  }

  bool run_batch(Turn& turn) {
    return by_result_and_error(turn, [&] { return Base::run_batch(turn); });
  }
  DispatchResult dispatch(Turn& turn) {
    return by_result_and_error(turn, [&] { return Base::dispatch(turn); });
  }
  template <class From>
  PushResult enqueue(From&& item, detail::Room room) {
    return engine::by_result([&] { return Base::enqueue(std::forward<From>(item), room); });
  }
  auto test_gate() {
    return engine::by_result([this] { return Base::test_gate(); });
  }
  DispatchResult sync() {
    return engine::by_result([this] { return Base::sync(); });
  }
  auto try_gate() {
    return engine::by_result([this] { return Base::try_gate(); }, Base::Gate::closed);
  }

  // Steps that a run in format 1 does not have.
  bool is_in_callback(Listener<Announcement>& listener) {
    return !engine::as_in_format_1() && Base::is_in_callback(listener);
  }
  bool needs_wake_first(State& state) {
    return !engine::as_in_format_1() && Base::needs_wake_first(state);
  }
  void unlock_with_hold(auto& locked, State& state) {
    engine::as_in_format_1() ? locked.unlock() : Base::unlock_with_hold(locked, state);
  }

  void draw(const Viewport& viewport, NotifyPicture& picture) const {
    picture.capacity = this->capacity_;
    picture.totals = state().totals;
    picture.waiting = state().fifo.size();
    state().fifo.for_each(viewport.count,
                          [&](const Item& item) { picture.fifo.push_back(std::get<0>(item)); });
    picture.batch_left = batch_end_.load(std::memory_order_relaxed) - delivered_.get();
    picture.delivering = delivering_.get();
    if constexpr (std::is_same_v<typename Sync::ThreadId, ThreadId>) {
      picture.owner = state().owner;
      picture.holder = state().holder;
      picture.home = this->home_;
    }
  }

 private:
  static std::size_t bound(std::size_t limit) {
    return limit == 0 ? NotifyOptions::unbounded : limit;
  }

  Announcement stamped(Announcement event, std::uint64_t serial) {
    event.serial = serial;
    event.producer = engine::observer().id();
    pushed_.set(serial);
    return event;
  }

  /// These steps also leave a listener's error in the turn.
  static auto by_result_and_error(const Turn& turn, auto steps) {
    decltype(steps()) result{};
    engine::by_result([&] {
      result = steps();
      return engine::digest(result, turn.call.has_error());
    });
    return result;
  }

  /// Atomic fields, as a flaw can make two owners.
  struct SharedEvent {
    void set(const Announcement& event) {
      state.store(event.state, std::memory_order_relaxed);
      serial.store(event.serial, std::memory_order_relaxed);
      producer.store(event.producer, std::memory_order_relaxed);
    }
    [[nodiscard]] Announcement get() const { return {state, serial, producer}; }

    std::atomic<std::uint64_t> state{0}, serial{0};
    std::atomic<ThreadId> producer{};
  };

  bool one_when_watched_;
  alignas(cache_line) engine::Ghost<std::uint64_t> pushed_{{"pushed"}};
  alignas(cache_line) engine::Ghost<std::uint64_t> delivered_{{"delivered"}};
  std::atomic<std::uint64_t> batch_end_{0};
  SharedEvent delivering_;
};

}  // namespace ringside::core
