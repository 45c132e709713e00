/// Small programs with one failing interleaving, each of a shape that a reduction can overlook.

#include <ringside/sync.hpp>

#include "engine/observed/ghost.hpp"
#include "engine/observed/observed.hpp"
#include "engine/observed/probes.hpp"
#include "engine/search/search.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

/// Threads that share three atomics and a plain number.
class Probe final : public engine::Subject {
 public:
  using Code = std::function<void(Probe&)>;
  using Atomic = engine::Observed::Atomic<int>;
  static constexpr auto order = std::memory_order_seq_cst;

  /// `is_wrong` is asked in every state.
  Probe(const std::vector<Code>& codes, std::function<bool(Probe&)> is_wrong,
        engine::MemoryModel model = engine::MemoryModel::cpp)
      : rules_{model}, is_wrong_(std::move(is_wrong)) {
    for (const Code& code : codes) {
      threads_.push_back({engine::ThreadId{static_cast<int>(threads_.size()) + 3},
                          &actors_.emplace_back(*this, code)});
    }
  }

  [[nodiscard]] const engine::Rules& rules() const override { return rules_; }

  static void fail_if(bool is_wrong) {
    if (is_wrong) engine::fail({"wrong"}, {}, "the program's own check");
  }

  Atomic a{{"a"}};
  Atomic b{{"b"}};
  Atomic c{{"c"}};
  Atomic also_a{{"a"}};
  engine::Observed::Plain<int> data{{"data"}};
  int unreported = 0;

 private:
  struct Once final : engine::Actor {
    Once(Probe& shared, Code given) : probe(shared), code(std::move(given)) {}
    Outcome work(const std::stop_token& /*stop*/) override {
      code(probe);
      return Outcome::finished;
    }
    void leave() override {}
    Probe& probe;
    Code code;
  };

  engine::Actor* setup() override { return nullptr; }
  const std::vector<Thread>& threads() override { return threads_; }
  engine::Verdict check_always() override {
    return is_wrong_(*this) ? engine::Verdict({{"wrong"}, ""}) : std::nullopt;
  }
  engine::Verdict check_end() override { return {}; }
  engine::Violation deadlock(const std::vector<engine::ThreadReport>& /*reports*/) override {
    return {{"deadlock"}, ""};
  }
  engine::Violation data_race(const engine::Race& /*race*/) override { return {{"race"}, ""}; }

  engine::Rules rules_;
  std::function<bool(Probe&)> is_wrong_;
  std::deque<Once> actors_;
  std::vector<Thread> threads_;
};

class SoundnessTest : public QObject {
  Q_OBJECT

  static constexpr auto order = Probe::order;

  /// The kind of the first violation that the reduced search finds.
  static std::string verdict_on(
      const std::vector<Probe::Code>& codes,
      const std::function<bool(Probe&)>& is_wrong = [](Probe&) { return false; }) {
    std::string kind = "holds";
    const auto on_run = [&](const engine::Execution& run, const engine::ScheduleSource&) {
      if (const engine::Verdict verdict = run.verdict()) kind = verdict->kind.name;
      return kind == "holds";
    };
    engine::search([&] { return std::make_unique<Probe>(codes, is_wrong); }, {.on_run = on_run});
    // Every order here is seq_cst, so the two models must agree.
    const std::string under_cpp = std::exchange(kind, "holds");
    engine::search(
        [&] { return std::make_unique<Probe>(codes, is_wrong, engine::MemoryModel::sc); },
        {.on_run = on_run});
    return kind == under_cpp ? kind : "one thing under sc, and another under C++";
  }

  static Probe::Code pulse(Probe::Atomic Probe::* variable) {
    return [variable](Probe& p) {
      (p.*variable).store(1, order);
      (p.*variable).store(0, order);
    };
  }

 private Q_SLOTS:
  void a_wait_races_with_what_its_condition_did_not_get_to_load() {
    const auto ready = [](Probe& p) {
      p.c.store(1, order);
      p.a.store(1, order);
    };
    const auto waiter = [](Probe& p) {
      engine::Observed::wait_until({"either"},
                                   [&] { return p.a.load(order) == 1 || p.b.load(order) == 1; });
      Probe::fail_if(p.c.load(order) == 0);
    };
    QCOMPARE(verdict_on({ready, waiter, pulse(&Probe::b)}), "wrong");
  }

  void what_a_condition_keeps_is_part_of_the_state() {
    const auto counts = [](Probe& p) {
      p.a.store(1, order);
      p.a.store(2, order);
      p.b.store(1, order);
    };
    const auto waiter = [](Probe& p) {
      int seen = 0;
      engine::Observed::wait_until({"any"}, [&] { return (seen = p.a.load(order)) != 0; });
      Probe::fail_if(p.b.load(order) == 1 && seen == 1);
    };
    QCOMPARE(verdict_on({counts, waiter}), "wrong");
  }

  void a_peek_races_with_a_store() {
    const auto peeker = [](Probe& p) {
      p.b.store(1, order);
      Probe::fail_if(p.a.peek() == 0);
    };
    QCOMPARE(verdict_on({[](Probe& p) { p.a.store(1, order); }, peeker}), "wrong");
  }

  void a_check_of_every_state_sees_every_state() {
    const auto both = [](Probe& p) { return p.a.peek() + p.b.peek() == 2; };
    QCOMPARE(verdict_on({pulse(&Probe::a), pulse(&Probe::b)}, both), "wrong");
  }

  void a_thread_that_loses_a_weak_compare_exchange_goes_on() {
    const auto gives_up = [](Probe& p) {
      int seen = 0;
      if (p.a.compare_exchange_weak(seen, 1, order)) return;
      Probe::fail_if(p.b.load(order) == 0);
    };
    QCOMPARE(verdict_on({gives_up, [](Probe& p) { p.a.store(2, order); }}), "wrong");
  }

  void each_thread_has_its_own_exceptions() {
    const auto rethrows = [](int mine) {
      return [mine](Probe& p) {
        try {
          try {
            throw std::error_code(mine, std::generic_category());
          } catch (...) {
            p.a.fetch_add(1, order);
            throw;
          }
        } catch (const std::error_code& caught) {
          Probe::fail_if(caught.value() != mine);
        }
      };
    };
    QCOMPARE(verdict_on({rethrows(1), rethrows(2)}), "holds");
  }

  void a_pair_of_fences_orders_plain_data_and_one_alone_does_not() {
    for (const int fences : {0b00, 0b01, 0b10, 0b11}) {
      const auto sender = [=](Probe& p) {
        p.data.write() = 1;
        if ((fences & 1) != 0) engine::Observed::fence();
        p.a.store(1, std::memory_order_relaxed);
      };
      const auto receiver = [=](Probe& p) {
        if (p.a.load(std::memory_order_relaxed) == 0) return;
        if ((fences & 2) != 0) engine::Observed::fence();
        Probe::fail_if(p.data.read() != 1);
      };
      QCOMPARE(verdict_on({sender, receiver}), fences == 0b11 ? "holds" : "race");
    }
  }

  void a_state_that_leaves_something_out_is_an_error() {
    const auto audit = [](const std::vector<Probe::Code>& codes) {
      const auto never = [](Probe&) { return false; };
      // Under C++ a state would also tell which store a thread has read.
      return engine::audit_states(
          [&] { return std::make_unique<Probe>(codes, never, engine::MemoryModel::sc); });
    };
    const auto goes_around_the_policy = [](int mine) {
      return [mine](Probe& p) {
        p.a.store(1, order);
        p.unreported = mine;
        p.a.store(1, order);
        p.b.store(p.unreported, order);
      };
    };
    QVERIFY_THROWS_EXCEPTION(std::logic_error,
                             audit({goes_around_the_policy(1), goes_around_the_policy(2)}));
    const auto copies = [](bool forgets) {
      return [forgets](Probe& p) {
        int seen = 0;
        const auto look = [&] { seen = p.a.load(order); };
        forgets ? engine::by_result(look) : look();
        p.c.store(1, order);
        p.b.store(seen, order);
      };
    };
    QVERIFY_THROWS_EXCEPTION(std::logic_error, audit({copies(true), pulse(&Probe::a)}));
    QVERIFY(!audit({copies(false), pulse(&Probe::a)}));
    // These share nothing that the search knows of, so it makes one run.
    const auto sees_it = [](Probe& p) {
      p.b.store(1, order);
      Probe::fail_if(p.unreported == 0);
    };
    QVERIFY(audit({[](Probe& p) {
                     p.a.store(1, order);
                     p.unreported = 1;
                   },
                   sees_it}));
  }

  void what_the_search_cannot_follow_is_an_error() {
    QVERIFY_THROWS_EXCEPTION(std::logic_error,
                             verdict_on({pulse(&Probe::a), pulse(&Probe::also_a)}));
    const auto stops_early = [](Probe& p) { return p.a.peek() == 1 && p.b.peek() == 1; };
    QVERIFY_THROWS_EXCEPTION(std::logic_error, verdict_on({pulse(&Probe::a)}, stops_early));
    const auto reads_plain_data = [](Probe& p) { return p.data.read() == 1; };
    QVERIFY_THROWS_EXCEPTION(std::logic_error, verdict_on({pulse(&Probe::a)}, reads_plain_data));
  }
};

const bool soundness_test = enrol<SoundnessTest>("soundness_test");

}  // namespace ringside::test

#include "soundness_test.moc"
