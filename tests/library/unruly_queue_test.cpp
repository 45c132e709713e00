/// The notify queue, when the code that it runs throws, calls back in, is cancelled or destroys it.

#include <numeric>
#include <optional>
#include <ringside/notify/queue.hpp>

#include "tests/library/unruly.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

template <class Event>
struct Reaction final : Listener<Event> {
  explicit Reaction(std::function<void(const Event&)> given) : act(std::move(given)) {}
  void on_event(const Event& event) override { act(event); }
  std::function<void(const Event&)> act;
};

class UnrulyQueueTest : public QObject {
  Q_OBJECT

  using Numbers = std::vector<int>;
  using Plain = NotifyQueue<int>;

  /// Each of a ring of queues is in a callback that calls `wait` on the next. Returns how many of
  /// those calls said that they gave way.
  static int give_way_in_a_circle(std::size_t size,
                                  const std::function<bool(Plain&, Listener<int>&)>& wait) {
    std::latch all_inside(static_cast<std::ptrdiff_t>(size));
    std::atomic<int> gave_way = 0;
    std::deque<Plain> queues(size);
    std::deque<Reaction<int>> listeners;
    for (std::size_t i = 0; i < size; ++i) {
      queues[i].add_listener(listeners.emplace_back([&, next = (i + 1) % size](int event) {
        if (event != 0) return;
        all_inside.arrive_and_wait();
        gave_way += wait(queues[next], listeners[next]) ? 1 : 0;
      }));
    }
    std::vector<std::jthread> threads;
    for (Plain& queue : queues) threads.emplace_back([&queue] { queue.announce(0); });
    threads.clear();
    return gave_way;
  }

 private Q_SLOTS:
  void const_members_and_move_only_tasks_will_do() {
    struct Fixed {
      const int id;
    };
    Numbers heard;
    Reaction<Fixed> listener([&](const Fixed& event) { heard.push_back(event.id); });
    NotifyQueue<Fixed> queue({.batch_limit = 1});
    queue.add_listener(listener);
    queue.push({1});
    queue.post([&, owned = std::make_unique<int>(2)] { heard.push_back(*owned); });
    queue.change(Strategy::exit, [] { return Fixed{3}; });
    QCOMPARE(heard, (Numbers{1, 2, 3}));
  }

  // NOLINTBEGIN(bugprone-use-after-move)
  void what_is_refused_or_fails_to_move_stays_the_callers() {
    Unruly::Habits habits{.on_move = [] { throw std::range_error("no"); }};
    NotifyQueue<Unruly> queue({.capacity = 1});
    Unruly event(1, habits);
    QVERIFY_THROWS_EXCEPTION(std::range_error, queue.push(std::move(event)));
    habits = {};
    QVERIFY(queue.hold());
    QCOMPARE(queue.push({0, habits}), PushResult::accepted);
    QCOMPARE(queue.push(std::move(event)), PushResult::full);
    QCOMPARE(queue.announce(std::move(event)), PushResult::full);
    QVERIFY(event.number);
    auto task = [owned = std::make_unique<int>()] { return owned != nullptr; };
    QCOMPARE(queue.post(std::move(task)), PushResult::full);
    QVERIFY(task());
  }
  // NOLINTEND(bugprone-use-after-move)

  void moves_and_destructors_may_call_in_and_throw() {
    Numbers heard;
    Reaction<Unruly> listener([&](const Unruly& event) { heard.push_back(*event.number); });
    Unruly::Habits habits;
    NotifyQueue<Unruly> queue({.batch_limit = 2});
    habits.on_move = [&] { queue.post([] {}); };
    habits.on_end = [&](int number) {
      if (number == 1) queue.push({5, habits});
      if (number == 2) throw std::range_error("no");
    };
    queue.add_listener(listener);
    for (const int number : {1, 2, 3, 4}) queue.push({number, habits});
    QVERIFY_THROWS_EXCEPTION(std::range_error, queue.sync());
    QCOMPARE(heard, (Numbers{1, 2, 3, 4, 5}));
    // These two are still there at the queue's end.
    for (const int number : {1, 2}) queue.push({number, habits});
  }

  void a_wake_that_throws_is_tried_again_by_a_push_or_a_sync() {
    std::atomic<int> wakes = 0;
    const auto wake = [&] {
      if (++wakes < 3) throw std::range_error("no");
    };
    Plain queue({}, {std::this_thread::get_id(), wake});
    for (const int event : {1, 2}) QVERIFY_THROWS_EXCEPTION(std::range_error, queue.push(event));
    const std::jthread waiter([&] { queue.sync(); });
    QVERIFY(eventually([&] { return wakes == 3; }));
    queue.poll();
    QCOMPARE(queue.totals().delivered, 2U);
  }

  void after_a_cancellation_the_next_owner_goes_on_from_the_next_callback() {
    for (std::size_t fatal = 1; fatal <= 7; ++fatal) {
      Numbers calls;
      const auto note = [&](int call) {
        calls.push_back(call);
        if (calls.size() == fatal) be_cancelled();
      };
      Reaction<int> one([&](int event) { note(event); });
      Reaction<int> two([&](int event) { note(event + 1); });
      Plain queue;
      queue.add_listener(one);
      queue.add_listener(two);
      on_threads([&] { queue.announce(1); });
      queue.push(3);
      queue.post([&] { note(5); });
      on_threads([&] { queue.change(Strategy::exit, [] { return 6; }); });
      QCOMPARE(queue.sync(), DispatchResult::done);
      QCOMPARE(calls, (Numbers{1, 2, 3, 4, 5, 6, 7}));
    }
  }

  void a_change_that_is_cancelled_gives_back_its_room_and_the_lock() {
    Plain queue({.capacity = 1});
    on_threads([&] { queue.change(Strategy::exit, [] { return be_cancelled(), 0; }); });
    QCOMPARE(queue.change(Strategy::gate, [] { return 1; }), ChangeResult::made);
  }

  void exactly_one_wait_in_a_circle_gives_way() {
    for (const std::size_t size : {1, 2, 3}) {
      QCOMPARE(give_way_in_a_circle(size,
                                    [](Plain& queue, Listener<int>& listener) {
                                      return queue.remove_listener(listener) ==
                                             RemoveResult::still_running;
                                    }),
               1);
      QCOMPARE(give_way_in_a_circle(
                   size, [](Plain& queue, auto&) { return queue.sync() != DispatchResult::done; }),
               1);
      QCOMPARE(give_way_in_a_circle(size,
                                    [](Plain& queue, auto&) {
                                      return queue.change(Strategy::gate, [] { return 1; }) !=
                                             ChangeResult::made;
                                    }),
               1);
    }
  }

  void a_circle_through_a_module_lock_is_broken_too() {
    Plain locked;
    Plain busy;
    std::latch both_there(2);
    Reaction<int> listener([&](int) {
      both_there.arrive_and_wait();
      const Plain::ModuleLock lock(locked);
    });
    busy.add_listener(listener);
    const std::jthread owner([&] { busy.announce(0); });
    const Plain::ModuleLock lock(locked);
    both_there.arrive_and_wait();
    QCOMPARE(busy.remove_listener(listener), RemoveResult::still_running);
  }

  void of_two_changes_that_each_make_the_others_one_gives_way() {
    std::array<Plain, 2> queues;
    std::latch both_inside(2);
    std::atomic<int> made = 0;
    const auto change_both = [&](Plain& one, Plain& other) {
      one.change(Strategy::exit, [&] {
        both_inside.arrive_and_wait();
        return made += other.change(Strategy::exit, [] { return 0; }) == ChangeResult::made;
      });
    };
    on_threads([&] { change_both(queues[0], queues[1]); },
               [&] { change_both(queues[1], queues[0]); });
    QCOMPARE(made.load(), 1);
  }

  void a_wake_function_does_not_wait_for_its_own_wake() {
    std::optional<Plain> queue;
    DispatchResult result{};
    queue.emplace(NotifyOptions{}, Home<std::thread::id>{std::this_thread::get_id(),
                                                         [&] { result = queue->sync(); }});
    on_threads([&] { queue->push(1); });
    QCOMPARE(result, DispatchResult::reentered);
  }

  void the_destructor_waits_for_a_push_whose_event_is_slow_to_move() {
    std::latch moving(1);
    bool has_moved = false;
    Unruly::Habits habits{.on_move = [&] {
      moving.count_down();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      has_moved = true;
    }};
    auto queue = std::make_unique<NotifyQueue<Unruly>>();
    const std::jthread producer([&, &inside = *queue] { inside.push({1, habits}); });
    moving.wait();
    queue.reset();
    QVERIFY(has_moved);
  }

  void a_removal_from_another_queues_callback_still_waits() {
    std::latch entered(1);
    bool has_left = false;
    Reaction<int> slow([&](int) {
      entered.count_down();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      has_left = true;
    });
    Plain theirs;
    Plain ours;
    theirs.add_listener(slow);
    const std::jthread owner([&] { theirs.announce(0); });
    entered.wait();
    ours.post([&] { QVERIFY(theirs.remove_listener(slow) == RemoveResult::removed && has_left); });
    ours.poll();
  }

  void any_of_the_users_code_may_destroy_the_queue() {
    using Boxed = NotifyQueue<Unruly>;
    for (int fuse_length = 1;; ++fuse_length) {
      int fuse = fuse_length;
      int alive = 0;
      std::unique_ptr<Boxed> queue;
      const auto burn = [&](auto&&...) {
        if (--fuse == 0) queue.reset();
        return fuse != -1000;  // which needs this lambda to be there still
      };
      Unruly::Habits habits{burn, [&](int) { alive -= burn(); }};
      const auto event = [&] { return burn(), Unruly(++alive, habits); };
      Reaction<Unruly> listener([&](const Unruly& heard) {
        QVERIFY(queue && burn() && heard.number);
        if (queue) throw std::range_error("no");
      });
      queue = std::make_unique<Boxed>(NotifyOptions{.capacity = 9, .on_error = burn},
                                      Home<std::thread::id>{std::this_thread::get_id(), burn});
      queue->add_listener(listener);
      queue->push({++alive, habits});
      if (queue) queue->post(burn);
      if (queue) queue->change(Strategy::gate, event);
      if (queue) queue->announce({++alive, habits});
      if (queue) queue->change(Strategy::wait, event);
      QCOMPARE(alive, 0);
      if (!queue) continue;
      QVERIFY(fuse_length > 15);
      return;
    }
  }

  void the_destructor_waits_for_those_who_are_still_inside() {
    for (int round = 0; round < 300; ++round) {
      auto queue = std::make_unique<Plain>();
      Plain& inside = *queue;
      std::latch heard(1);
      Reaction<int> listener([&](int) { heard.count_down(); });
      queue->add_listener(listener);
      const std::jthread producer([&] {
        round % 2 == 0 ? void(inside.announce(1))
                       : void(inside.change(Strategy::wait, [] { return 1; }));
      });
      heard.wait();
      if (round % 3 == 0) QCOMPARE(queue->sync(), DispatchResult::done);
      queue.reset();
    }
  }

  void a_callback_that_destroys_the_queue_releases_whoever_waits_for_it() {
    auto queue = std::make_unique<Plain>();
    Plain& inside = *queue;
    std::latch entered(1);
    std::latch changed(1);
    Reaction<int> listener([&](int) {
      entered.count_down();
      changed.wait();
      queue.reset();
    });
    queue->add_listener(listener);
    on_threads([&] { inside.announce(1); },
               [&] {
                 entered.wait();
                 inside.change(Strategy::wait, [&] { return changed.count_down(), 2; });
               });
    QVERIFY(!queue);
  }
};

const bool unruly_queue_test = enrol<UnrulyQueueTest>("unruly_queue_test");

}  // namespace ringside::test

#include "unruly_queue_test.moc"
