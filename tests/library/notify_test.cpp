#include <rapidcheck.h>

#include <deque>
#include <latch>
#include <numeric>
#include <ranges>
#include <ringside/notify/queue.hpp>

#include "tests/support/test.hpp"

namespace ringside::test {

using Queue = NotifyQueue<int>;
using Events = std::vector<int>;

struct Recorder final : Listener<int> {
  void on_event(const int& event) override {
    heard.push_back(event);
    if (also) also(event);
  }
  Events heard;
  std::function<void(int)> also;
};

void compare_queue_with_model() {
  const auto pick = [](std::size_t to) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, to + 1));
  };
  const std::size_t capacity = 1 + pick(9);
  Queue queue({.capacity = capacity, .batch_limit = 1 + pick(4)});
  std::array<Recorder, 2> listeners;
  std::array<Events, 2> wanted;
  std::array<bool, 2> registered{};
  Events waiting;
  bool held = false;
  const auto deliver = [&] {
    for (std::size_t i = 0; i < 2 && !held; ++i) {
      if (registered.at(i)) wanted.at(i).insert(wanted.at(i).end(), waiting.begin(), waiting.end());
    }
    if (!held) waiting.clear();
  };
  for (int step = static_cast<int>(pick(150)); step > 0; --step) {
    const std::size_t who = pick(1);
    switch (pick(9)) {
      case 0:
        RC_ASSERT(queue.add_listener(listeners.at(who)) != std::exchange(registered.at(who), true));
        break;
      case 1:
        RC_ASSERT((queue.remove_listener(listeners.at(who)) == RemoveResult::removed) ==
                  std::exchange(registered.at(who), false));
        break;
      case 2: RC_ASSERT(queue.hold() != std::exchange(held, true)); break;
      case 3:
        RC_ASSERT(queue.release() == held);
        if (std::exchange(held, false)) deliver();
        break;
      case 4:
        RC_ASSERT((who == 0 ? queue.poll() : queue.sync()) ==
                  (held ? DispatchResult::reentered : DispatchResult::done));
        deliver();
        break;
      case 5:
        RC_ASSERT((queue.announce(step) == PushResult::accepted) == (waiting.size() < capacity));
        if (waiting.size() < capacity) waiting.push_back(step);
        deliver();
        break;
      default:
        RC_ASSERT((queue.push(step) == PushResult::accepted) == (waiting.size() < capacity));
        if (waiting.size() < capacity) waiting.push_back(step);
    }
    RC_ASSERT(listeners.at(who).heard == wanted.at(who));
  }
}

class NotifyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void it_behaves_as_a_list_would() { QVERIFY(rc::check(compare_queue_with_model)); }

  void a_backlog_of_many_chunks_keeps_its_order() {
    QVERIFY(rc::check([] {
      const auto pick = [] { return *rc::gen::element<std::size_t>(1, 7, 1023, 1024, 1025, 2500); };
      Fifo<int> fifo;
      std::deque<int> model;
      int next = 0;
      for (int round = 0; round < 8; ++round) {
        for (std::size_t count = pick(); count > 0; --count) fifo.push(model.emplace_back(++next));
        for (int takes = *rc::gen::element(0, 1, 3); takes > 0 && !fifo.empty(); --takes) {
          const std::size_t limit = pick();
          Events batch;
          fifo.take(limit, batch);
          RC_ASSERT(!batch.empty() && batch.size() <= limit);
          RC_ASSERT(std::ranges::equal(batch, model | std::views::take(batch.size())));
          model.erase(model.begin(), model.begin() + std::ssize(batch));
        }
        Events shown;
        const std::size_t limit = pick();
        fifo.for_each(limit, [&](int item) { shown.push_back(item); });
        RC_ASSERT(std::ranges::equal(shown, model | std::views::take(limit)));
        if (!model.empty()) RC_ASSERT(fifo.front() == model.front());
        RC_ASSERT(fifo.size() == model.size() && fifo.empty() == model.empty());
      }
    }));
  }

  void an_event_is_destroyed_once_it_has_been_heard() {
    const auto resource = std::make_shared<int>();
    struct CopiedWhenMoved {
      ~CopiedWhenMoved() = default;
      std::shared_ptr<int> share;
    };
    NotifyQueue<CopiedWhenMoved> queue({.batch_limit = 2});
    for (int i = 0; i < 5; ++i) queue.push({resource});
    queue.post([&] { QCOMPARE(resource.use_count(), 2); });
    queue.push({resource});
    queue.poll();
    QCOMPARE(resource.use_count(), 1);
  }

  void a_callable_runs_in_its_turn() {
    Queue queue;
    Recorder listener;
    queue.add_listener(listener);
    queue.push(1);
    queue.post([&] { listener.heard.push_back(-1); });
    queue.push(2);
    QCOMPARE(listener.heard, Events{});
    queue.poll();
    QCOMPARE(listener.heard, (Events{1, -1, 2}));
  }

  void a_callback_may_call_back_in_and_is_told_so() {
    Queue queue;
    Recorder listener;
    queue.add_listener(listener);
    listener.also = [&](int event) {
      if (event > 1) return;
      QCOMPARE(queue.change(Strategy::wait, [] { return 2; }), ChangeResult::made);
      QCOMPARE(queue.change(Strategy::gate, [] { return 3; }), ChangeResult::would_wait_for_itself);
      QCOMPARE(queue.poll(), DispatchResult::reentered);
      QCOMPARE(queue.sync(), DispatchResult::reentered);
      QVERIFY(!queue.hold());
      QVERIFY(!queue.release());
      QCOMPARE(listener.heard, Events{1});
    };
    queue.change(Strategy::exit, [] { return 1; });
    QCOMPARE(listener.heard, (Events{1, 2}));
  }

  void dispatch_waits_for_the_outermost_unlock() {
    Queue queue;
    Recorder listener;
    queue.add_listener(listener);
    listener.also = [&](int) { QCOMPARE(queue.module_depth(), 0U); };
    {
      const Queue::ModuleLock outer(queue);
      {
        const Queue::ModuleLock inner(queue);
        QCOMPARE(queue.module_depth(), 2U);
        queue.push(1);
      }
      QCOMPARE(queue.poll(), DispatchResult::under_module_lock);
      QCOMPARE(queue.sync(), DispatchResult::under_module_lock);
      QCOMPARE(queue.change(Strategy::gate, [] { return 2; }), ChangeResult::would_wait_for_itself);
      QCOMPARE(queue.remove_listener(listener), RemoveResult::refused_under_module_lock);
      QCOMPARE(listener.heard, Events{});
    }
    QCOMPARE(listener.heard, Events{1});
    QVERIFY_THROWS_EXCEPTION(std::logic_error, queue.unlock_module());
  }

  void a_change_is_not_made_when_the_queue_is_full() {
    Queue queue({.capacity = 1});
    queue.push(1);
    bool made = false;
    QCOMPARE(queue.change(Strategy::exit, [&] { return static_cast<int>(made = true); }),
             ChangeResult::full);
    QVERIFY(!made);
    QCOMPARE(queue.totals().refused, 1U);
  }

  void a_change_that_throws_gives_back_its_room_and_the_lock() {
    Queue queue({.capacity = 1});
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, queue.change(Strategy::exit, []() -> int {
      throw std::runtime_error("no");
    }));
    QCOMPARE(queue.module_depth(), 0U);
    QCOMPARE(queue.push(1), PushResult::accepted);
  }

  void a_throw_stops_nothing_and_is_rethrown_or_handled() {
    for (const bool has_handler : {false, true}) {
      int handled = 0;
      NotifyOptions options;
      if (has_handler) options.on_error = [&](const std::exception_ptr&) { ++handled; };
      Queue queue(options);
      Recorder thrower;
      Recorder other;
      thrower.also = [](int) { throw std::range_error("no"); };
      queue.add_listener(thrower);
      queue.add_listener(other);
      queue.push(1);
      queue.push(2);
      if (has_handler) queue.poll();
      if (!has_handler) QVERIFY_THROWS_EXCEPTION(std::range_error, queue.poll());
      QCOMPARE(other.heard, (Events{1, 2}));
      QCOMPARE(handled, has_handler ? 2 : 0);
      QVERIFY(queue.hold());
    }
  }

  void a_listener_removed_in_a_callback_hears_no_more_of_the_batch() {
    Queue queue;
    Recorder first;
    Recorder second;
    first.also = [&](int) { queue.remove_listener(second); };
    queue.add_listener(first);
    queue.add_listener(second);
    queue.push(1);
    queue.poll();
    QCOMPARE(second.heard, Events{});
  }

  void a_second_remove_waits_for_the_callback_that_the_first_did_not() {
    Queue queue;
    Recorder listener;
    std::latch entered(1);
    std::atomic<bool> may_leave = false;
    bool has_left = false;
    listener.also = [&](int) {
      entered.count_down();
      may_leave.wait(false);
      has_left = true;
    };
    queue.add_listener(listener);
    const std::jthread owner([&] { queue.change(Strategy::exit, [] { return 1; }); });
    entered.wait();
    QCOMPARE(queue.poll(), DispatchResult::left_to_another);
    QCOMPARE(queue.remove_listener(listener, Removal::no_wait), RemoveResult::removed);
    may_leave = true;
    may_leave.notify_one();
    QCOMPARE(queue.remove_listener(listener), RemoveResult::not_registered);
    QVERIFY(has_left);
  }

  void a_hold_may_be_taken_for_another_thread() {
    Queue queue;
    std::latch held(1);
    bool released = false;
    std::jthread holder([&] {
      held.wait();
      released = queue.release();
    });
    QVERIFY(queue.hold(holder.get_id()));
    queue.push(1);
    QVERIFY(!queue.release());
    QCOMPARE(queue.poll(), DispatchResult::left_to_another);
    held.count_down();
    QCOMPARE(queue.sync(), DispatchResult::done);
    holder.join();
    QVERIFY(released);
  }

  void the_home_thread_gets_one_wake_for_a_burst_and_another_when_out_of_time() {
    int wakes = 0;
    Queue queue({}, {std::this_thread::get_id(), [&] { ++wakes; }, {}});
    Recorder listener;
    queue.add_listener(listener);
    std::jthread([&] {
      for (const int event : {1, 2}) queue.change(Strategy::exit, [event] { return event; });
    }).join();
    QCOMPARE(wakes, 1);
    QCOMPARE(listener.heard, Events{});
    queue.serve();
    QCOMPARE(listener.heard, Events{1});
    QCOMPARE(wakes, 2);
    queue.serve();
    QCOMPARE(listener.heard, (Events{1, 2}));
    QCOMPARE(wakes, 2);
  }

  void bad_options_are_an_exception() {
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Queue({.capacity = 0}));
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Queue({}, {std::this_thread::get_id()}));
  }

  void real_threads_are_heard_in_the_order_of_their_changes() {
    constexpr int each = 3000;
    for (const Strategy strategy : {Strategy::exit, Strategy::wait, Strategy::gate}) {
      Queue queue({.capacity = 16});
      int state = 0;
      int stale = 0;
      Recorder listener;
      // Only the gate makes it safe to read the state here without the lock.
      if (strategy == Strategy::gate)
        listener.also = [&](int event) { stale += event == state - 1 ? 0 : 1; };
      queue.add_listener(listener);
      std::vector<std::jthread> producers(3);
      for (std::jthread& producer : producers) {
        producer = std::jthread([&] {
          for (int made = 0; made < each;) {
            const bool was_made =
                queue.change(strategy, [&] { return state++; }) == ChangeResult::made;
            was_made ? static_cast<void>(++made) : std::this_thread::yield();
          }
        });
      }
      for (int i = 0; i < 300; ++i) {
        const auto visitor = std::make_unique<Recorder>();
        queue.add_listener(*visitor);
        queue.remove_listener(*visitor);
      }
      producers.clear();
      Events all(std::size_t{3} * each);
      std::ranges::iota(all, 0);
      QCOMPARE(listener.heard, all);
      QCOMPARE(stale, 0);
    }
  }
};

const bool notify_test = enrol<NotifyTest>("notify_test");

}  // namespace ringside::test

#include "notify_test.moc"
