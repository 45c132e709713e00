/// The memory model as a user meets it: choices in Step, orders as knobs, and saved runs.

#include <set>

#include "files/catalog.hpp"
#include "files/knobs.hpp"
#include "model/bad_input.hpp"
#include "modes/explore/order_study.hpp"
#include "modes/step/step_run.hpp"
#include "structures/window/window_history.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;
using engine::Order;

class MemoryTest : public QObject {
  Q_OBJECT

  static constexpr Choice writer = 0;
  static constexpr Choice reader = 1;

  static const Knob& knob(std::string_view name) { return *item_with(knobs(), &Knob::name, name); }

  /// The reader sleeps, and the writer is about to look for waiters.
  static void publish_to_a_sleeper(StepRun& run) {
    while (run.can_step(reader)) run.step(reader);
    run.step(writer);
    run.step(writer);
  }

  static const MemoryView::Variable& variable(const Frame& frame, std::string_view name) {
    return *item_with(frame.memory.variables, &MemoryView::Variable::name, name);
  }

  static Scenario failing_run_of(const Scenario& scenario) {
    StepRun run(scenario);
    run.follow(explore(run.play(), {}).schedule);
    return run.saved();
  }

  static OrderStudy study(const Scenario& scenario) {
    const Play play(scenario);
    return study_orders(play, explore(play, {}).result, knob_at, {});
  }

 private Q_SLOTS:
  void a_stale_load_is_offered_made_and_drawn() {
    StepRun run(load_scenario("ring-release-tail"));
    publish_to_a_sleeper(run);
    const Frame before = run.frame({});
    QCOMPARE(variable(before, "waiters").markers[writer].store, 0U);
    QCOMPARE(variable(before, "waiters").markers[reader].store, 1U);
    QVERIFY(before.threads[writer].other_way() != nullptr);
    run.step({writer, before.threads[writer].other_way()->departure});
    QCOMPARE(variable(run.frame({}), "waiters").read_stale, std::vector<std::size_t>{0});
    run.step(reader);
    QCOMPARE(run.verdict().value_or(engine::Violation{}).kind.name, "lost-wakeup");
  }

  void a_forbidden_load_points_at_the_circle_and_cannot_be_made() {
    StepRun run(load_scenario("ring-release-tail", {"flaw=none"}));
    publish_to_a_sleeper(run);
    const Way older = run.frame({}).threads[writer].ways.at(1);
    QVERIFY(!older.is_allowed);
    std::vector<std::string> circle;
    for (const std::size_t step : older.grounds)
      circle.push_back(step_name(run.steps()[step].step.access));
    QCOMPARE(circle, (std::vector<std::string>{"or waiters", "load tail", "store tail"}));
    const std::size_t position = run.position();
    run.step({writer, older.departure});
    QCOMPARE(run.position(), position);
  }

  void a_load_moves_its_marker_and_synchronises_only_with_a_release() {
    for (const bool synchronises : {true, false}) {
      StepRun run(mix(synchronises ? "ring guard=cas capacity=5"
                                   : "ring guard=cas capacity=5 flaw=ring-relaxed-tail",
                      "write 1; write 2 | attach newest"));
      run.step(reader);
      while (run.can_step(writer)) run.step(writer);
      const auto has_read_the_tail = [&] {
        return run.steps().back().step.access.is("tail") && run.steps().back().thread == reader;
      };
      while (!has_read_the_tail()) run.step(reader);
      const StepRecord& load = run.steps().back();
      QCOMPARE(load.sources.size(), 1U);
      QCOMPARE(load.sources[0].synchronises, synchronises);
      QCOMPARE(run.steps()[load.sources[0].step].happens_before(load), synchronises);
      const MemoryView::Marker marker = variable(run.frame({}), "tail").markers[reader];
      QCOMPARE(marker.was_at, 1U);
      QCOMPARE(marker.store, 2U);
    }
  }

  void under_sc_there_is_nothing_to_choose() {
    StepRun run(load_scenario("ring-release-tail", {"memory=sc"}));
    publish_to_a_sleeper(run);
    QVERIFY(run.frame({}).threads[writer].ways.empty());
    const std::size_t position = run.position();
    run.step({writer, {.back = {1}}});
    QCOMPARE(run.position(), position);
  }

  void results_that_fit_no_order_are_told_from_those_that_do() {
    using enum WindowMoment::Kind;
    const auto set = [](std::uint64_t id) { return WindowMoment{accepted, id, 1000, 1}; };
    const auto history_of = [](const std::vector<std::vector<WindowMoment>>& threads) {
      WindowHistory history;
      for (int thread = 3; const auto& moments : threads) {
        for (const WindowMoment& moment : moments) history.add(ThreadId{thread}, moment);
        ++thread;
      }
      return history;
    };
    QVERIFY(!history_of({{set(0), {missed, 1}}, {set(1), {got, 0, 0, 1}}}).check());
    QVERIFY(history_of({{set(0), {missed, 1}}, {set(1), {missed, 0}}}).check());
    QVERIFY(!history_of({{set(0), {looked}, {slid}}, {set(1), {looked}, {slid}}}).check());
    QVERIFY(history_of({{set(0), {looked}, {slid}}, {set(1), {looked}}}).check());
    QVERIFY(history_of({{set(2)}, {{end_at_most, 1}, {end_at_least, 1}}}).check());

    std::vector<std::vector<WindowMoment>> many(4);
    for (std::uint64_t id = 0; id < 100; ++id) many[id % 4].push_back(set(id));
    many[0].push_back({got, 500, 0, 1});
    WindowHistory too_many = history_of(many);
    QVERIFY(!too_many.check() && too_many.gave_up());
  }

  void each_knob_has_its_own_name_and_the_order_that_the_code_runs_with() {
    QCOMPARE(std::set(std::from_range, names_of(knobs(), &Knob::name)).size(), knobs().size());
    for (const std::string& name : built_in_names()) {
      StepRun run(load_scenario(name));
      while (!run.is_over()) run.step_at_random();
      for (const engine::Access& access : run.ordered_accesses()) {
        const engine::Site site = engine::Site::of(access.where);
        if (!site.file.starts_with("core/ringside") && !site.file.contains("/flaws/")) continue;
        QVERIFY2(knob_at(site) != nullptr, site.file.c_str());
        QVERIFY2(knob_at(site)->written == access.order, knob_at(site)->name.c_str());
      }
    }
  }

  void the_least_cure_is_found() {
    using Cures = std::vector<engine::OrderChanges>;
    QCOMPARE(study(load_scenario("window-relaxed-pin")).cures,
             (Cures{{{knob("window-relaxed-pin.hpp pin 2").site, Order::acquire}}}));
    QCOMPARE(study(load_scenario("window-no-recheck")).cures, Cures());

    Scenario twice = load_scenario("ring-release-tail");
    knob("waiters.hpp join").turn(twice.rules, Order::relaxed);
    QCOMPARE(study(twice).cures,
             (Cures{{{knob("waiters.hpp join").site, Order::seq_cst},
                     {knob("ring-release-tail.hpp publish").site, Order::seq_cst}}}));
  }

  void the_weakest_order_depends_on_the_scripts() {
    const auto weakest_publish = [](const QString& threads) {
      const OrderStudy found = study(mix("ring guard=cas capacity=16", threads));
      return item_with(found.places, &OrderStudy::Place::site, knob("ring.hpp publish").site)
          ->weakest;
    };
    QCOMPARE(weakest_publish("write 1 | attach oldest"), Order::relaxed);
    QCOMPARE(weakest_publish("write 1 | attach oldest; read"), Order::release);
    QCOMPARE(weakest_publish("write 1 | attach oldest; wait"), Order::seq_cst);
  }

  void progress_does_not_deny_a_violation_that_has_been_found() {
    engine::SearchProgress progress;
    QVERIFY(explore(Play(load_scenario("window-both-miss")), {.progress = &progress}).violation);
    QVERIFY(!progress_sentence(progress, {}).contains("no violation"));
  }

  void a_study_that_is_cut_short_says_so() {
    const OrderStudy found = study_orders(Play(mix("ring", "write 1 | attach oldest")),
                                          Exploration::Result::holds, knob_at, {.deadline = {}});
    QVERIFY(!found.is_complete);
  }

  void a_saved_run_keeps_its_rules_its_choices_and_its_story() {
    Scenario weakened = load_scenario("window-both-miss", {"flaw=none"});
    knob("entry_states.hpp unlock_in_use").turn(weakened.rules, Order::release);
    const Scenario saved = failing_run_of(weakened);
    const Scenario opened = parse_scenario(to_toml(saved), "saved");
    QCOMPARE(opened.rules, weakened.rules);
    QCOMPARE(opened.schedule, saved.schedule);
    QCOMPARE(opened.story, saved.story);
    QCOMPARE(opened.story.acts.size(), 4U);
    QCOMPARE(StepRun(opened).verdict().value_or(engine::Violation{}).kind.name, "no-one-order");
    QCOMPARE(parse_scenario(to_toml(load_scenario("ring", {"memory=sc"})), "saved").text("memory"),
             "sc");
  }

  void a_run_whose_steps_have_changed_is_retold_from_its_story() {
    for (const std::string& name : built_in_names()) {
      if (load_scenario(name).flaw == nullptr) continue;
      Scenario saved = failing_run_of(load_scenario(name));
      if (!saved.story.is_over) continue;
      // As if the library had had one step in the place of another.
      saved.schedule[saved.schedule.size() / 2].step = "load something else";
      const StepRun run(saved);
      QVERIFY2(run.refit() == Refit::same_story && !run.misfit(), name.c_str());
      QCOMPARE(run.saved().story.violation, saved.story.violation);
    }
  }

  void a_stale_run_does_not_fit_where_it_is_forbidden() {
    for (const char* setting : {"memory", "flaw"}) {
      Scenario saved = failing_run_of(load_scenario("window-both-miss"));
      saved.set(setting, setting == std::string_view("memory") ? "sc" : "none", "");
      QVERIFY(StepRun(saved).misfit().value_or(Misfit{}).cause.contains("memory model"));
    }
  }

  void mistakes_in_a_file_are_named() {
    const auto error_in = [](const std::string& text) -> std::string {
      try {
        std::ignore = parse_scenario("structure = 'ring'\n" + text, "file");
      } catch (const BadInput& error) {
        return error.what();
      }
      return "";
    };
    QVERIFY(error_in("memory = 'tso'").contains("c++, sc"));
    QVERIFY(error_in("schedule = ['a: load tail (back one)']").contains("(back N)"));
    QVERIFY(
        error_in("[orders]\n'ring.hpp publish' = 'acquire'").contains("relaxed, release, seq_cst"));
    QVERIFY(error_in("[orders]\n'ring.hpp publsh' = 'release'").contains("ring.hpp publish"));
    QCOMPARE(error_in("Memory = ' SC '\n[orders]\n'Ring.hpp publish' = 'Release'"), "");
  }
};

const bool memory_test = enrol<MemoryTest>("memory_test");

}  // namespace ringside::test

#include "memory_test.moc"
