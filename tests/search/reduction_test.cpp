/// The reduced search must reach all that plain enumeration does.

#include <rapidcheck.h>

#include <format>
#include <random>
#include <ranges>
#include <set>

#include "modes/explore/stage.hpp"
#include "tests/search/mix.hpp"
#include "tests/search/toy.hpp"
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
  std::string outcome = verdict ? "stuck " : "";
  if (const auto* toy = dynamic_cast<const Toy*>(&execution.subject()))
    outcome += std::format("{}", toy->last_values);
  for (const auto& [thread, text] : seen) outcome += std::to_string(number(thread)) + ": " + text;
  return outcome;
}

/// Empty if there are more than `most` runs.
inline Outcomes outcomes_of(const engine::SubjectMaker& make, bool reduce,
                            std::uint64_t most = UINT64_MAX, std::size_t jobs = 1) {
  Outcomes outcomes;
  const auto collect = [&](const engine::Execution& execution, const engine::ScheduleSource&) {
    if (execution.is_over()) outcomes.insert(outcome_of(execution));
    return --most > 0;
  };
  return engine::search(make, {.reduce = reduce, .jobs = jobs, .on_run = collect}).exhausted
             ? outcomes
             : Outcomes();
}

/// Each instruction is one of `menu`.
inline Toy::Program random_program(const std::vector<Toy::Does>& menu, std::size_t threads,
                                   std::size_t most_instructions) {
  const std::size_t variables = 2 + below(2);
  const std::size_t bias = below(3);  // towards seq_cst, whose rule is the hard one
  Toy::Program program(threads);
  for (auto& code : program) {
    code.resize(most_instructions - below(2) * below(most_instructions));
    for (std::size_t i = 0; i < code.size(); ++i) {
      const auto orders = engine::orders_for(engine::Action::fence);
      code[i] = {menu[below(menu.size())],
                 below(variables),
                 below(variables),
                 static_cast<int>(below(3)),
                 static_cast<int>(below(3)),
                 below(3) < bias ? engine::Order::seq_cst : orders[below(orders.size())]};
      if (i > 0 && below(5) == 0) code[i].guard = {below(i), static_cast<int>(below(3))};
      const auto& each = code[i];
      RC_LOG() << std::format("{{{} {} {} {} {} {} {}}} ", std::to_underlying(each.does),
                              each.variable, each.other, each.value, each.expected,
                              engine::name_of(each.order), each.guard.value_or(std::pair(9, 9)));
    }
    RC_LOG() << "\n";
  }
  RC_LOG() << "\n";
  return program;
}

inline std::vector<Toy::Does> every_kind() {
  std::vector<Toy::Does> all;
  for (std::size_t kind = 0; kind < Toy::kinds; ++kind) all.push_back(static_cast<Toy::Does>(kind));
  return all;
}

inline std::vector<Toy::Does> atomic_kinds() {
  using enum Toy::Does;
  return {load, load, load, store, store, store, store, add, cas, fence, load_and_forget};
}

inline std::vector<Toy::Does> waiting_kinds() {
  using enum Toy::Does;
  return {store,           store,         store,         store, add,   load,
          wait_for_either, wait_for_both, wait_and_keep, sleep, sleep, load_and_peek};
}

inline engine::SubjectMaker maker_of(Toy::Program program, engine::MemoryModel model) {
  return [kept = std::make_shared<Toy::Program>(std::move(program)), model] {
    return std::make_unique<Toy>(*kept, model);
  };
}

inline bool has_a_failure(const Outcomes& outcomes) {
  return std::ranges::any_of(outcomes, [](const std::string& each) {
    return each == "violated" || each.starts_with("stuck");
  });
}

/// A run ends at a failure, even where a stale load would have let it go on. So a search that meets
/// one may miss other outcomes.
inline void require_the_same(const Outcomes& reduced, const Outcomes& all,
                             engine::MemoryModel model) {
  RC_ASSERT(std::ranges::includes(all, reduced));
  RC_ASSERT(has_a_failure(reduced) == has_a_failure(all));
  const bool is_exact =
      model == engine::MemoryModel::sc ? !all.contains("violated") : !has_a_failure(all);
  if (is_exact) RC_ASSERT(reduced == all);
}

inline void require_walks_to_end_in(const Outcomes& reduced, const engine::SubjectMaker& make) {
  std::mt19937_64 random(below(1000));
  for (int walk = 0; walk < 100 && !reduced.contains("violated"); ++walk) {
    engine::Execution execution(make, engine::Instruments().for_a_search());
    for (engine::Choice thread = 0; !execution.is_over();) {
      const std::vector<engine::Option> options = execution.options();
      engine::Move move = options[random() % options.size()].move;
      for (int tries = 0; tries < 2 && move.thread != thread; ++tries)
        move = options[random() % options.size()].move;
      thread = move.thread;
      execution.advance(move);
    }
    RC_ASSERT(reduced.contains(outcome_of(execution)));
  }
}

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
       {"move", "try_move", "set 0", "end"},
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
  if (below(3) == 0) made.rules.model = engine::MemoryModel::sc;
  RC_LOG() << made.text("memory") << " " << made.name << " "
           << (made.flaw != nullptr ? made.flaw->id : "") << "\n";
  return made;
}

class ReductionTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void random_programs_have_the_same_outcomes_reduced_and_not() {
    QVERIFY(rc::check([] {
      for (std::size_t round = 0; round < 12; ++round) {
        const std::size_t threads = 2 + below(3);
        const std::array menus{atomic_kinds(), every_kind(), waiting_kinds()};
        const auto model = round % 2 == 0 ? engine::MemoryModel::sc : engine::MemoryModel::cpp;
        const auto make =
            maker_of(random_program(menus.at(round % 3), threads, 6 - threads), model);
        const Outcomes all = outcomes_of(make, false, 2000);
        if (!all.empty()) require_the_same(outcomes_of(make, true), all, model);
      }
    }));
  }

  void random_walks_through_larger_programs_find_no_other_outcome() {
    QVERIFY(rc::check([] {
      for (int round = 0; round < 4; ++round) {
        const std::size_t threads = 2 + below(3);
        const auto make = maker_of(random_program(round == 0   ? every_kind()
                                                  : round == 1 ? waiting_kinds()
                                                               : atomic_kinds(),
                                                  threads, 7 - threads),
                                   engine::MemoryModel::cpp);
        engine::audit_states(make, {}, 200, SIZE_MAX);
        const Outcomes reduced = outcomes_of(make, true, 5000);
        if (!reduced.empty() && !has_a_failure(reduced)) require_walks_to_end_in(reduced, make);
      }
    }));
  }

  void any_number_of_threads_find_the_same_outcomes() {
    for (const QString threads : {"set 0; get 1 | set 1; get 0 | get 0; get 1",
                                  "set 0 > get 0; set 1; move; revert | move"}) {
      const core::Play play(mix("window scheme=2 special_size=2", threads));
      const Outcomes alone = outcomes_of(play.maker(), true);
      QVERIFY(alone.size() > 1);
      QCOMPARE(outcomes_of(play.maker(), true, UINT64_MAX, 3), alone);
    }
  }

  void random_scripts_have_the_same_outcomes_reduced_and_not() {
    QVERIFY(rc::check([] {
      const core::Play play(random_mix(2, 1));
      const Outcomes all = outcomes_of(play.maker(), false, 3000);
      RC_PRE(!all.empty());
      require_the_same(outcomes_of(play.maker(), true), all, play.scenario.rules.model);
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
      require_walks_to_end_in(reduced, play.maker());
    }));
  }
};

const bool reduction_test = enrol<ReductionTest>("reduction_test");

}  // namespace ringside::test

#include "reduction_test.moc"
