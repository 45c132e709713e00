#include <rapidcheck.h>

#include <ranges>
#include <ringside/window/window.hpp>
#include <set>

#include "tests/library/schemes.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

/// Odd values are final and can slide. Even ones can be overwritten.
template <class Window>
void compare_window_with_model() {
  const auto pick = [](std::uint64_t to) {
    return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, to + 1));
  };
  const std::size_t common = 1 + pick(5);
  const std::size_t special = common + pick(2);
  std::multiset<int> alive;
  std::map<std::uint64_t, int> newest;
  std::uint64_t start = *rc::gen::element<std::uint64_t>(0, 7, 1ULL << 63);
  {
    Window window({common, special}, EntryId{start},
                  {.can_overwrite = [](int old, int) { return old % 2 == 0; },
                   .can_slide = [](EntryId, int value) { return value % 2 == 1; },
                   .release = [&](int value) { alive.erase(value); }});
    for (int step = static_cast<int>(pick(200)); step > 0; --step) {
      const std::uint64_t id = std::max<std::uint64_t>(start + pick(special + 1), 1) - 1;
      const std::uint64_t choice = pick(5);
      if (choice < 3) {
        const int value = 2 * step + static_cast<int>(pick(1));
        SetResult wanted =
            newest.contains(id) && newest[id] % 2 == 1 ? SetResult::refused : SetResult::accepted;
        if (id < start || id >= start + (choice == 0 ? special : common))
          wanted = SetResult::out_of_range;
        RC_ASSERT((choice == 0 ? window.set_special(EntryId{id}, value)
                               : window.set(EntryId{id}, value)) == wanted);
        if (wanted == SetResult::accepted) alive.insert(newest[id] = value);
      } else if (choice == 3) {
        const std::uint64_t from = start;
        while (newest.contains(start) && newest[start] % 2 == 1) newest.erase(start++);
        RC_ASSERT((step % 2 == 0 ? window.move_forward() : window.try_move_forward()) ==
                  start - from);
      } else if (const auto handle = window.get(EntryId{id})) {
        RC_ASSERT(*handle == newest.at(id));
        RC_ASSERT(alive.contains(*handle));
      } else {
        RC_ASSERT(!newest.contains(id));
        RC_ASSERT((handle.result() == GetResult::not_found) ==
                  (id >= start && id < start + special));
      }
      RC_ASSERT(number(window.start()) == start);
      RC_ASSERT(number(window.end()) == (newest.empty() ? start : newest.rbegin()->first + 1));
    }
  }
  RC_ASSERT(alive.empty());
}

class WindowTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { add_a_row_for_each_scheme(); }

  void it_behaves_as_a_map_would() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      QVERIFY(rc::check(compare_window_with_model<Window>));
    });
  }

  void an_overwritten_value_lives_until_its_entry_slides_out() {
    with_scheme<std::unique_ptr<int>>([]<class Window>(std::type_identity<Window>) {
      int released = 0;
      Window window({2, 2}, {.release = [&](auto&) { ++released; }});
      window.set(EntryId{0}, std::make_unique<int>(1));
      auto old = window.get(EntryId{0});
      window.set(EntryId{0}, std::make_unique<int>(2));
      QCOMPARE(window.try_move_forward(), 0U);
      QCOMPARE(**old, 1);
      QCOMPARE(**window.get(EntryId{0}), 2);
      old.revert();
      QCOMPARE(released, 0);
      QCOMPARE(window.move_forward(), 1U);
      QCOMPARE(released, 2);
    });
  }

  void a_large_window_slides_up_to_a_held_entry_and_round_its_end() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      for (const std::size_t slots : {256, 300}) {
        Window window({slots, slots});
        QCOMPARE(window.try_move_forward(), 0U);
        for (std::uint64_t from = 0; from < 3 * slots; from += 200) {
          for (std::uint64_t id = from; id < from + 200; ++id) window.set(EntryId{id}, 0);
          auto held = window.get(EntryId{from + 70});
          QCOMPARE(window.try_move_forward(), 70U);
          QCOMPARE(window.try_move_forward(), 0U);
          held.revert();
          QCOMPARE(window.try_move_forward(), 130U);
        }
      }
    });
  }

  void a_rule_that_throws_leaves_the_entry_usable() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      Window window({1, 1},
                    {.can_overwrite = [](int, int) -> bool { throw std::runtime_error("no"); }});
      window.set(EntryId{0}, 1);
      QVERIFY_THROWS_EXCEPTION(std::runtime_error, window.set(EntryId{0}, 2));
      QCOMPARE(*window.get(EntryId{0}), 1);
      QCOMPARE(window.move_forward(), 1U);
    });
  }

  void misuse_is_an_exception_and_a_huge_id_is_out_of_range() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Window({3, 2}));
      QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Window({0, 2}));
      Window window({2, 2});
      QCOMPARE(window.set(EntryId{UINT64_MAX}, 1), SetResult::out_of_range);
      window.set(EntryId{0}, 1);
      auto handle = window.get(EntryId{0});
      handle.revert();
      QVERIFY_THROWS_EXCEPTION(std::logic_error, handle.revert());
    });
  }

  void ids_end_and_do_not_wrap() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      const EntryId last{UINT64_MAX - 1};
      Window window({3, 3}, last);
      QCOMPARE(window.end(), last);
      QCOMPARE(window.set(last, 1), SetResult::accepted);
      for (const EntryId beyond : {end_of_ids, EntryId{0}})
        QCOMPARE(window.set(beyond, 1), SetResult::out_of_range);
      QCOMPARE(window.end(), end_of_ids);
      QCOMPARE(window.move_forward(), 1U);
      QCOMPARE(window.start(), end_of_ids);
    });
  }

  /// One thread sets and then loads, while the other stores and then gets: the first value of an
  /// id in even rounds, and an overwrite in odd ones.
  void set_and_get_are_seq_cst_against_the_callers_atomics() {
    with_scheme<int>([]<class Window>(std::type_identity<Window>) {
      constexpr int rounds = 20'000;
      Window window({rounds / 2, rounds / 2});
      std::atomic<int> arrivals = 0;
      std::atomic<int> flag = -1;
      std::array<std::vector<char>, 2> saw;
      const auto play = [&](std::size_t side) {
        for (int round = 0; round < rounds; ++round) {
          const EntryId id{static_cast<std::uint64_t>(round / 2)};
          ++arrivals;
          for (int spins = 0; arrivals < 2 * (round + 1); ++spins) {
            if (spins > 2000) std::this_thread::yield();
          }
          if (side == 0) {
            window.set(id, round);
            saw[0].push_back(flag == round ? 1 : 0);
          } else {
            flag = round;
            const auto value = window.get(id);
            saw[1].push_back(value && *value == round);
          }
        }
      };
      std::jthread other(play, 1);
      play(0);
      other.join();
      for (const auto [one, two] : std::views::zip(saw[0], saw[1])) QVERIFY(one || two);
    });
  }

  void real_threads_see_their_own_ids_and_each_value_is_released_once() {
    with_scheme<std::string>([]<class Window>(std::type_identity<Window>) {
      constexpr std::uint64_t ids = 8000;
      constexpr std::uint64_t threads = 4;
      std::atomic<int> balance = 0;
      std::atomic<int> faults = 0;
      const auto text_of = [](std::uint64_t id) {
        return "a value long enough for the heap: " + std::to_string(id);
      };
      Window window({7, 8}, {.release = [&](auto&) { --balance; }});
      const auto work = [&](std::uint64_t first) {
        for (std::uint64_t id = first; id < ids; id += threads) {
          while (window.set(EntryId{id}, text_of(id)) != SetResult::accepted) {
            window.move_forward();
            std::this_thread::yield();
          }
          balance += window.set(EntryId{id}, text_of(id)) == SetResult::accepted ? 2 : 1;
          if (const auto other = window.get(EntryId{id ^ 1}))
            faults += *other == text_of(id ^ 1) ? 0 : 1;
          window.move_forward();
        }
      };
      std::vector<std::jthread> crew;
      for (std::uint64_t first = 0; first < threads; ++first) crew.emplace_back(work, first);
      crew.clear();
      QCOMPARE(faults.load(), 0);
      QCOMPARE(number(window.start()), ids);
      QCOMPARE(balance.load(), 0);
    });
  }
};

const bool window_test = enrol<WindowTest>("window_test");

}  // namespace ringside::test

#include "window_test.moc"
