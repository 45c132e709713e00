#include "engine/search/search.hpp"
#include "files/catalog.hpp"
#include "modes/explore/explore.hpp"
#include "modes/step/step_run.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;

/// The kind of violation, or else the verdict.
inline std::string verdict_on(const Scenario& scenario, const engine::SearchOptions& options = {}) {
  const Exploration found = explore(Play(scenario), options);
  return found.violation ? std::string(found.violation->kind.name) : name_of(found.result);
}

class FlawsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_flaw_is_found_saved_and_replayed_data() {
    QTest::addColumn<int>("unused");
    for (const std::string& name : built_in_names()) {
      if (load_scenario(name).flaw != nullptr) QTest::newRow(name.c_str()) << 0;
    }
  }
  void each_flaw_is_found_saved_and_replayed() {
    const std::string name = QTest::currentDataTag();
    StepRun run(load_scenario(name));
    const Exploration found = explore(run.play(), {});
    QVERIFY(found.violation.value_or(engine::Violation{}).kind ==
            run.play().scenario.flaw->violation);
    run.follow(found.schedule);
    const StepRun replayed(parse_scenario(to_toml(run.saved()), "saved"));
    QVERIFY(!replayed.misfit());
    QCOMPARE(replayed.verdict().value_or(engine::Violation{}).message,
             found.violation.value_or(engine::Violation{}).message);
    QCOMPARE(verdict_on(load_scenario(name, {"flaw=none"})), "holds");
    const bool is_weak = run.play().scenario.flaw->needs == Needs::a_stale_load;
    QCOMPARE(found.stale_steps(), is_weak ? 1U : 0U);
    QCOMPARE(verdict_on(load_scenario(name, {"memory=sc"})) == "holds", is_weak);
  }

  void flaws_fail_under_each_guard_and_scheme_that_they_concern() {
    const auto all = mixes_in("failing_mixes.txt");
    QVERIFY(!all.empty());
    for (Scenario each : all) {
      const std::string kind = verdict_on(each);
      QVERIFY2(each.title.contains(kind), (each.name + " comes to " + kind).c_str());
      each.flaw = nullptr;
      QVERIFY2(verdict_on(each) == "holds", each.name.c_str());
    }
  }

  void a_flaw_holds_where_it_is_harmless() {
    QCOMPARE(verdict_on(load_scenario("ring-release-first", {"guard=rwlock"})), "holds");
    QCOMPARE(verdict_on(load_scenario("window-get-ahead", {"scheme=3"})), "holds");
    QCOMPARE(verdict_on(mix("window flaw=window-no-recheck", "set 0 > get 0; revert | set 1")),
             "holds");
    QCOMPARE(verdict_on(mix("notify flaw=notify-push-unlocked", "change; change")), "holds");
  }

  void a_failure_is_shrunk_to_few_switches() {
    const engine::Schedule schedule =
        explore(Play(load_scenario("window-no-recheck")), {}).schedule;
    engine::Schedule turns;
    std::ranges::unique_copy(schedule, std::back_inserter(turns));
    QCOMPARE(turns, (engine::Schedule{0, 1, 0}));

    // The first failure that a search comes to may be short already, so this begins with a bad one.
    const Scenario flawed = load_scenario("window-no-recheck", {"memory=sc"});
    const auto turns_in = [](engine::Schedule steps) {
      return std::ranges::unique(steps).begin() - steps.begin();
    };
    const Play play(flawed);
    engine::Schedule tangled;
    const auto keep_the_worst = [&](const engine::Execution& run,
                                    const engine::ScheduleSource& each) {
      if (run.violation() && turns_in(each()) > turns_in(tangled)) tangled = each();
      return turns_in(tangled) < 6;
    };
    engine::search(play.maker(), {.reduce = false, .on_run = keep_the_worst});
    QVERIFY(turns_in(tangled) > 3);
    QCOMPARE(turns_in(engine::shrink(play.maker(), tangled, flawed.flaw->violation, {})), 3);
  }

  void a_search_cut_short_never_says_holds() {
    const Scenario correct = load_scenario("window-no-recheck", {"flaw=none"});
    QCOMPARE(verdict_on(correct, {.deadline = {}}), "incomplete");
    std::stop_source stop;
    int accesses = 0;
    const auto stop_midway = [&](const engine::Access&) {
      if (++accesses == 500) stop.request_stop();
    };
    QCOMPARE(
        verdict_on(correct, {.stop = stop.get_token(), .instruments = {.on_access = stop_midway}}),
        "incomplete");
  }

  void a_script_can_deadlock_itself_even_in_the_setup() {
    const QString flawed = "window flaw=window-overwrite-counts";
    QCOMPARE(verdict_on(mix(flawed, "set 0 pending; set 0; move")), "deadlock");
    QCOMPARE(verdict_on(mix(flawed, "set 0 pending; set 0; move > get 0")), "deadlock");
  }

  void roles_are_bounded_and_say_so() {
    const Play play(load_scenario("ring", {"readers=200"}));
    QCOMPARE(play.scenario.threads.size(), 3U);
    QVERIFY(bounds_of(play).contains("bounded"));
    QCOMPARE(explore(play, {}).result, Exploration::Result::holds);
  }
};

const bool flaws_test = enrol<FlawsTest>("flaws_test");

}  // namespace ringside::test

#include "flaws_test.moc"
