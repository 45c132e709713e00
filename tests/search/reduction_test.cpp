/// The reduced search must reach all that plain enumeration does.

#include <rapidcheck.h>

#include <bit>
#include <random>
#include <set>

#include "engine/observed/observed.hpp"
#include "engine/search/search.hpp"
#include "modes/explore/stage.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using Outcomes = std::set<std::string>;

inline std::size_t below(std::size_t bound) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound));
}

/// What each thread saw. Which of two violations comes first is no matter of outcome.
inline std::string outcome_of(const engine::Execution& execution) {
  const engine::Verdict verdict = execution.verdict();
  if (verdict && verdict->kind.name != "stuck") return "violated";
  std::map<engine::ThreadId, std::string> seen;
  for (const engine::Note& note : execution.notes())
    seen[note.thread] += core::notation_of(note.result) + "; ";
  std::string outcome;
  for (const auto& [thread, text] : seen) outcome += std::to_string(number(thread)) + ": " + text;
  return outcome;
}

/// Empty if there are more than `most` runs.
inline Outcomes outcomes_of(const engine::SubjectMaker& make, bool reduce,
                            std::uint64_t most = UINT64_MAX) {
  Outcomes outcomes;
  const auto collect = [&](const engine::Execution& execution, const engine::Schedule&) {
    if (execution.is_over()) outcomes.insert(outcome_of(execution));
    return --most > 0;
  };
  return engine::search(make, {.reduce = reduce, .on_run = collect}).exhausted ? outcomes
                                                                               : Outcomes();
}

/// Threads that do random things to three variables and a lock: all that the reduction must handle.
class Toy final : public engine::Subject {
 public:
  struct Instruction {
    std::size_t kind, variable, other;
    int value;
  };
  using Program = std::vector<std::vector<Instruction>>;
  static constexpr std::size_t kinds = 14;

  explicit Toy(const Program& program) {
    for (const auto& code : program) {
      threads_.push_back({engine::ThreadId{static_cast<int>(threads_.size()) + 3},
                          &actors_.emplace_back(*this, code)});
    }
  }

  engine::Actor* setup() override { return nullptr; }
  const std::vector<Thread>& threads() override { return threads_; }
  engine::Verdict check_always() override { return {}; }
  engine::Verdict check_end() override { return {}; }
  engine::Violation deadlock(const std::vector<engine::ThreadReport>& /*reports*/) override {
    return {{"stuck"}, ""};
  }
  engine::Violation data_race(const engine::Race& /*race*/) override { return {{"race"}, ""}; }

 private:
  using Variable = engine::Observed::Atomic<int>;
  static constexpr auto order = std::memory_order_seq_cst;

  struct Runner final : engine::Actor {
    Runner(Toy& owner, const std::vector<Instruction>& instructions)
        : toy(owner), code(instructions) {}
    Outcome work(const std::stop_token& /*stop*/) override {
      if (next == code.size()) return Outcome::finished;
      engine::observer().note(engine::Fact::of("ran", toy.run(code[next++])));
      return Outcome::progress;
    }
    void leave() override {}

    Toy& toy;
    const std::vector<Instruction>& code;
    std::size_t next = 0;
  };

  int add_while_throwing(Variable& x, int value) {
    try {
      const auto held = lock_.exclusive();
      throw std::error_code(value, std::generic_category());
    } catch (const std::error_code& caught) {
      const int before = x.fetch_add(1, order);
      return before + 10 * caught.value();
    }
  }

  int run(const Instruction& instruction) {
    Variable& x = variables_.at(instruction.variable);
    const Variable& y = variables_.at(instruction.other);
    int value = instruction.value;
    const auto either = [&] { return x.load(order) == value || y.load(order) == 2; };
    switch (instruction.kind) {
      case 0: return x.load(order);
      case 1: x.store(value, order); return 0;
      case 2: return x.fetch_add(1, order);
      case 3: return x.compare_exchange_strong(value, 2, order) ? 1 : 0;
      case 4:
        for (value = x.load(order); !x.compare_exchange_weak(value, value + 1, order);) {
        }
        return value;
      case 5: engine::Observed::wait_until({"either"}, either); return 0;
      case 6: return parking_.sleep({"either"}, either, Deadline(), {}) ? 1 : 0;
      case 7: {
        const auto held = lock_.exclusive();
        return x.exchange(value, order);
      }
      case 8:
        engine::Observed::wait_until({"both"},
                                     [&] { return x.load(order) != value && y.load(order) != 1; });
        return 0;
      case 9: return x.load(order) + 10 * y.peek();
      case 10: return x.compare_exchange_weak(value, 2, order) ? -1 : y.load(order);
      case 11: return add_while_throwing(x, value);
      case 12: engine::Observed::fence(); return x.fetch_or(value, std::memory_order_relaxed);
      default: {
        const auto held = lock_.shared();
        return x.load(order);
      }
    }
  }

  std::array<Variable, 3> variables_{Variable({"x", 0}), Variable({"x", 1}), Variable({"x", 2})};
  engine::Observed::SharedLock lock_{{"lock"}};
  engine::Observed::Parking parking_;
  std::deque<Runner> actors_;
  std::vector<Thread> threads_;
};

inline core::Scenario random_mix(std::size_t threads, std::size_t most_operations) {
  struct Menu {
    QStringList settings, setups, first_thread, others;
  };
  static const std::vector<Menu> menus{
      {{"ring capacity=5 guard=cas", "ring capacity=5 guard=rwlock"},
       {"write 0", "write 2", "write 1; attach oldest; detach; write 1"},
       {"write 0", "write 2", "resize 4"},
       {"attach oldest", "attach newest; wait", "attach saved; read"}},
      {{"window special_size=1 scheme=1", "window special_size=2 scheme=2",
        "window special_size=1 scheme=3"},
       {"set 0", "set 0 pending", "set 1"},
       {"move", "try_move", "set 0"},
       {"get 0", "get 1", "set 0", "set 0 pending", "set 1", "move"}},
      {{"notify listeners=1 strategy=exit", "notify listeners=1 strategy=gate capacity=1"},
       {"poll", "push"},
       {"change", "push; poll", "sync", "announce"},
       {"poll", "push", "hold", "sync", "remove listener-1", "read", "change", "announce"}}};
  const Menu& menu = menus[below(menus.size())];
  const auto one_of = [](const QStringList& list) {
    return list[static_cast<qsizetype>(below(static_cast<std::size_t>(list.size())))];
  };
  QStringList scripts;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    QStringList script;
    for (std::size_t n = 1 + below(most_operations); n > 0; --n)
      script << one_of(thread == 0 ? menu.first_thread : menu.others);
    scripts << script.join(';');
  }
  core::Scenario made = mix(one_of(menu.settings), one_of(menu.setups) + ">" + scripts.join('|'));
  const auto& flaws = made.structure->flaws;
  if (below(2) == 0) made.flaw = flaws[below(flaws.size())];
  RC_LOG() << made.name << " " << (made.flaw != nullptr ? made.flaw->id : "") << "\n";
  return made;
}

class ReductionTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void random_programs_have_the_same_outcomes_reduced_and_not() {
    QVERIFY(rc::check([] {
      for (int round = 0; round < 30; ++round) {
        Toy::Program program(2 + below(3));
        for (auto& code : program) {
          code.resize(1 + below(5 - program.size()));
          for (auto& each : code)
            each = {below(Toy::kinds), below(3), below(3), static_cast<int>(below(3))};
        }
        const auto make = [&] { return std::make_unique<Toy>(program); };
        const Outcomes all = outcomes_of(make, false, 2000);
        if (!all.empty()) RC_ASSERT(outcomes_of(make, true) == all);
      }
    }));
  }

  void random_scripts_have_the_same_outcomes_reduced_and_not() {
    QVERIFY(rc::check([] {
      const core::Play play(random_mix(2, 1));
      const Outcomes all = outcomes_of(play.maker(), false, 3000);
      RC_PRE(!all.empty());
      RC_ASSERT(outcomes_of(play.maker(), true) == all);
    }));
  }

  void a_state_decides_all_that_can_follow_it() {
    QVERIFY(rc::check([] {
      const core::Play play(random_mix(2 + below(2), 2));
      engine::audit_states(play.maker(), {}, 100, SIZE_MAX);
    }));
  }

  void random_walks_through_larger_scripts_find_no_other_outcome() {
    QVERIFY(rc::check([] {
      const core::Play play(below(2) == 0 ? random_mix(2, 2) : random_mix(3, 1));
      const Outcomes reduced = outcomes_of(play.maker(), true, 2000);
      RC_PRE(!reduced.empty());
      std::mt19937_64 random(below(1000));
      for (int walk = 0; walk < 100; ++walk) {
        engine::Execution execution(play.maker());
        for (engine::Choice thread = 0; !execution.is_over();) {
          const bool may_stay = (execution.enabled() & engine::only(thread)) != 0;
          if (may_stay && random() % 4 != 0) {
            execution.advance(thread);
          } else {
            thread = random() % execution.thread_count();
          }
        }
        RC_ASSERT(reduced.contains(outcome_of(execution)));
      }
    }));
  }
};

const bool reduction_test = enrol<ReductionTest>("reduction_test");

}  // namespace ringside::test

#include "reduction_test.moc"
