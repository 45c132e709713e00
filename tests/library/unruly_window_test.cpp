/// The sliding window, when the code that it runs throws, calls back in, is cancelled or destroys
/// it.

#include <future>
#include <optional>
#include <set>

#include "tests/library/schemes.hpp"
#include "tests/library/unruly.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class UnrulyWindowTest : public QObject {
  Q_OBJECT

  using Ended = std::multiset<int>;
  static constexpr EntryId first{0};
  static constexpr EntryId second{1};

  /// Ids 0 to 2 with two values each, numbered 0 to 5.
  template <class Window>
  static void fill(Window& window, Unruly::Habits& habits) {
    for (int i = 0; i < 6; ++i) window.set(first + static_cast<std::uint64_t>(i / 2), {i, habits});
  }

 private Q_SLOTS:
  void initTestCase_data() { add_a_row_for_each_scheme(); }

  void a_refused_value_stays_the_callers() {
    with_scheme<Unruly>([]<class Window>(std::type_identity<Window>) {
      Unruly::Habits habits;
      Window window({1, 1}, {.can_overwrite = [](auto&, auto&) { return false; }});
      Unruly value(7, habits);
      QCOMPARE(window.set(second, std::move(value)), SetResult::out_of_range);
      window.set(first, {1, habits});
      // NOLINTNEXTLINE(bugprone-use-after-move)
      QCOMPARE(window.set(first, std::move(value)), SetResult::refused);
      QVERIFY(value.number);  // NOLINT(bugprone-use-after-move)
    });
  }

  void a_value_that_loses_a_race_in_scheme_1_goes_back_too() {
    using Value = std::unique_ptr<int>;
    std::optional<WindowScheme1<Value>> window;
    const auto let_a_rival_in = [&](const Value& old, const Value& fresh) {
      if (*fresh == 2 && *old == 1)
        on_threads([&] { window->set(first, std::make_unique<int>(3)); });
      return *old == 1;
    };
    window.emplace(WindowSizes{1, 1}, WindowRules<Value>{.can_overwrite = let_a_rival_in});
    window->set(first, std::make_unique<int>(1));
    Value value = std::make_unique<int>(2);
    QCOMPARE(window->set(first, std::move(value)), SetResult::refused);
    QVERIFY(value && **window->get(first) == 3);  // NOLINT(bugprone-use-after-move)
  }

  void a_move_stops_at_its_callers_handle_and_says_so() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      Window window({4, 4});
      for (const EntryId id : {first, second}) window.set(id, 0);
      auto held = window.get(second);
      const MoveResult moved = window.move_and_report();
      QVERIFY(moved.slid == 1 && moved.would_wait_for_itself);
      std::vector<typename Window::Handle> kept;
      kept.push_back(std::move(held));
      QVERIFY(window.move_and_report().would_wait_for_itself);
      kept.clear();
      QCOMPARE(window.move_forward(), 1U);
    });
  }

  void a_holder_does_not_wait_behind_a_mover_that_waits_for_it() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      std::latch has_looked(1);
      std::once_flag once;
      Window window({4, 4}, {.can_slide = [&](auto, auto) {
                      std::call_once(once, [&] { has_looked.count_down(); });
                      return true;
                    }});
      window.set(first, 0);
      auto held = window.get(first);
      std::jthread mover([&] { window.move_forward(); });
      has_looked.wait();
      if constexpr (requires { window.last_start(); })
        QVERIFY(eventually([&] { return window.start() == second; }));
      window.set(second, 1);
      QCOMPARE(window.try_move_forward() + window.move_forward(), 0U);
      held.revert();
    });
  }

  void a_move_waits_for_a_handle_that_was_passed_on() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      Window window({4, 4});
      window.set(first, 5);
      const std::jthread reader([&, held = window.get(first)] mutable {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (*held == 5 && window.move_and_report().slid == 0) held.revert();
      });
      QCOMPARE(window.move_forward(), 1U);
    });
  }

  void a_handle_that_travels_inside_a_container_is_its_readers() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      Window window({4, 4});
      window.set(first, 5);
      std::vector<typename Window::Handle> handles;
      handles.push_back(window.get(first));
      QCOMPARE(*handles[0], 5);
      on_threads(
          [&] { QVERIFY(*handles[0] == 5 && window.move_and_report().would_wait_for_itself); });
    });
  }

  void a_move_that_a_release_asks_for_is_made_by_the_outer_one() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      std::optional<Window> window;
      const auto go_on = [&](int value) {
        if (value == 0 && window->set(second, 1) == SetResult::accepted) window->move_forward();
      };
      window.emplace(WindowSizes{4, 4}, WindowRules<int>{.release = go_on});
      window->set(first, 0);
      window->move_forward();
      QCOMPARE(window->start(), window->end());
    });
  }

  void two_windows_whose_releases_move_each_other_both_return() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      std::latch both_inside(2);
      std::array<std::optional<Window>, 2> windows;
      std::atomic<int> gave_way = 0;
      const auto move_the_other = [&](int side) {
        if (side < 0) return;
        both_inside.arrive_and_wait();
        Window& other = *windows.at(1 - side);
        const bool was_set = other.set(second, -1) == SetResult::accepted;
        gave_way += !was_set || other.move_and_report().would_wait_for_itself;
      };
      for (const int side : {0, 1}) {
        windows.at(side).emplace(WindowSizes{4, 4}, WindowRules<int>{.release = move_the_other});
        windows.at(side)->set(first, side);
      }
      on_threads([&] { windows[0]->move_forward(); }, [&] { windows[1]->move_forward(); });
      QVERIFY(gave_way >= 1);
    });
  }

  void many_handles_outlive_the_thread_that_got_them() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      Window window({1, 1});
      window.set(first, 0);
      std::vector<typename Window::Handle> held;
      on_threads([&] {
        std::generate_n(std::back_inserter(held), 1000, [&] { return window.get(first); });
      });
      auto moved = std::async(std::launch::async, [&] { return window.move_forward(); });
      while (!held.empty() && *held.back() == 0) held.pop_back();
      QCOMPARE(moved.get(), 1U);
    });
  }

  void every_call_returns_from_inside_every_rule_and_destructor() {
    with_scheme<Unruly>([]<class Window>(std::type_identity<Window>) {
      Unruly::Habits quiet;
      Unruly::Habits habits;
      Window* inside = nullptr;
      int calls = 0;
      const auto call_in = [&](auto&&...) {
        if (Window* window = std::exchange(inside, nullptr)) {
          for (const EntryId id : {first, second}) {
            std::ignore = window->get(id);
            window->set(id, {9, quiet});
          }
          calls +=
              window->end() >= window->start() && window->move_and_report().would_wait_for_itself;
          inside = window;
        }
        return true;
      };
      habits = {call_in, call_in};
      {
        Window window({4, 4}, {call_in, call_in, call_in});
        inside = &window;
        window.set(first, {0, habits});
        window.set(first, {1, habits});
        QCOMPARE(window.move_forward(), 2U);
        window.set(EntryId{2}, {2, habits});
      }
      QVERIFY(calls >= 10);
    });
  }

  void two_rules_that_each_set_the_others_entry_both_return() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      std::latch both_inside(2);
      std::optional<Window> window;
      std::atomic<int> accepted = 0;
      const auto set_the_other = [&](int old, int fresh) {
        if (fresh != 2) return true;
        both_inside.arrive_and_wait();
        accepted += window->set(old == 0 ? second : first, old == 0 ? 1 : 0) == SetResult::accepted;
        return false;
      };
      window.emplace(WindowSizes{2, 2}, WindowRules<int>{.can_overwrite = set_the_other});
      window->set(first, 0);
      window->set(second, 1);
      on_threads([&] { window->set(first, 2); }, [&] { window->set(second, 2); });
      QVERIFY(accepted >= 1);
    });
  }

  void a_release_or_a_destructor_that_throws_or_is_cancelled_loses_nothing() {
    with_scheme<Unruly>([]<class Window>(std::type_identity<Window>) {
      for (int trouble = 0; trouble < 24; ++trouble) {
        Ended released;
        Ended ended;
        const auto note = [&](Ended& list, int number, bool is_its_turn) {
          list.insert(number);
          if (!is_its_turn || number != trouble % 6) return;
          trouble < 12 ? throw std::range_error("no") : be_cancelled();
        };
        Unruly::Habits habits{
            .on_end = [&](int number) { note(ended, number, trouble / 6 % 2 == 0); }};
        const auto release = [&](Unruly& value) {
          note(released, *value.number, trouble / 6 % 2 == 1);
        };
        Window window({3, 3}, {.release = release});
        fill(window, habits);
        if (trouble < 12) QVERIFY_THROWS_EXCEPTION(std::range_error, window.move_forward());
        if (trouble >= 12) on_threads([&] { window.move_forward(); });
        window.move_forward();
        QVERIFY((released == Ended{0, 1, 2, 3, 4, 5}) && ended == released);
        QCOMPARE(window.set(EntryId{5}, {6, habits}), SetResult::accepted);
      }
    });
  }

  void any_rule_may_destroy_the_window() {
    with_scheme<Unruly>([]<class Window>(std::type_identity<Window>) {
      for (int fuse_length = 1;; ++fuse_length) {
        int fuse = 0;
        int alive = 7;
        std::unique_ptr<Window> window;
        const auto burn = [&](auto&&...) {
          if (--fuse == 0) window.reset();
          return fuse != -1000;  // which needs this lambda to be there still
        };
        Unruly::Habits habits{burn, [&](int) { alive -= burn(); }};
        window = std::make_unique<Window>(WindowSizes{3, 3}, WindowRules<Unruly>{burn, burn, burn});
        fill(*window, habits);
        fuse = fuse_length;
        window->set(second, {6, habits});
        if (window) window->move_forward();
        QCOMPARE(alive, 0);
        if (!window) continue;
        QVERIFY(fuse_length > 15);
        return;
      }
    });
  }
};

const bool unruly_window_test = enrol<UnrulyWindowTest>("unruly_window_test");

}  // namespace ringside::test

#include "unruly_window_test.moc"
