#include <QDir>

#include "files/catalog.hpp"
#include "modes/step/step_run.hpp"
#include "structures/ring/ring_picture.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;

class StepTest : public QObject {
  Q_OBJECT

  static std::string end_of(const StepRun& run) {
    const Verdict verdict = run.verdict();
    return verdict ? std::string(verdict->kind.name) : run.is_over() ? "finished" : "open";
  }

 private Q_SLOTS:
  void a_thread_says_what_it_will_do_and_then_what_it_did() {
    StepRun run(mix("ring", "write 3 > attach newest"));
    while (run.frame({}).threads[0].status != "next: raises the count at offset 5 from 0 to 1") {
      QVERIFY(run.can_step(0));
      run.step(0);
    }
    run.step(0);
    const Frame frame = run.frame({});
    QCOMPARE(frame.last_step.value_or(StepView{}).sentence,
             "thread 1 raises the count at offset 5 from 0 to 1");
    QCOMPARE(dynamic_cast<const RingPicture&>(*frame.picture).barriers.at(0).at, 5U);
  }

  void a_blocked_thread_says_who_holds_it_up_and_cannot_step() {
    StepRun run(mix("window scheme=3", "set 0 > get 0; revert | move"));
    run.finish_operation(0);
    run.finish_operation(1);
    QVERIFY(!run.can_step(1));
    QCOMPARE(run.frame({}).threads[1].status, "waits for the readers of entry 0, held by thread 1");
    run.finish_operation(0);
    run.finish_operation(1);
    QVERIFY(run.is_over() && !run.verdict());
    QCOMPARE(run.frame({}).counter("released"), 1U);
  }

  void going_back_keeps_the_old_branch() {
    StepRun run(load_scenario("window-no-recheck"));
    run.follow({0, 0, 1, 1});
    run.go_to(1);
    run.step(0);
    QCOMPARE(run.branches().size(), 1U);
    run.step(0);
    QCOMPARE(run.branches().size(), 2U);
    QCOMPARE(run.steps().size(), 3U);
    run.go_to(2);
    run.step(1);
    QCOMPARE(run.branch(), 0U);
    run.switch_to(1);
    QCOMPARE(run.position(), 3U);
    QCOMPARE(run.steps_shared_by(1), 2U);
    run.switch_to(0);
    QCOMPARE(run.position(), 4U);
  }

  void replaying_gives_the_same_states() {
    for (const std::string& name : built_in_names()) {
      StepRun run(load_scenario(name));
      std::vector<std::string> states;
      const auto state = [&] {
        const Frame frame = run.frame({});
        std::string text = frame.last_step.value_or(StepView{}).sentence;
        for (const ThreadView& thread : frame.threads) text += thread.status;
        for (const EventView& event : frame.events) text += event.text;
        for (const Counter& counter : frame.counters) text += std::to_string(counter.value) + " ";
        return text;
      };
      for (; !run.is_over(); run.step_at_random()) states.push_back(state());
      QVERIFY2(!states.empty() && states.front() != state(), name.c_str());
      for (std::size_t position = states.size(); position-- > 0;) {
        run.go_to(position);
        QCOMPARE(state(), states[position]);
      }
    }
  }

  void a_schedule_that_no_longer_fits_opens_whole_and_says_where() {
    Scenario saved = load_scenario("window-no-recheck");
    saved.schedule = {
        {"Reader", "load start"}, {"leader", ""}, {"reader", "store start"}, {"reader", ""}};
    const StepRun run(saved);
    QCOMPARE(run.position(), 2U);
    QCOMPARE(
        run.misfit().value_or(Misfit{}).sentence(),
        "the schedule stops fitting at step 3: reader would now 'load entry', not 'store start'");
    QCOMPARE(run.play().scenario.schedule.size(), 4U);
  }

  void a_run_saved_in_format_1_still_opens() {
    const Scenario saved = load_scenario(TESTS_DIR "/formats/1-run.toml");
    QCOMPARE(saved.threads.size(), 2U);
    QCOMPARE(saved.schedule.size(), 31U);
    QCOMPARE(StepRun(saved).verdict().value_or(engine::Violation{}).kind.name, "wrong-id");
  }

  void each_flaws_run_as_release_1_saved_it_still_reaches_its_violation() {
    const QFileInfoList files = QDir(TESTS_DIR "/formats/1-runs").entryInfoList(QDir::Files);
    QCOMPARE(files.size(), 31);
    for (const QFileInfo& file : files) {
      const StepRun run(load_scenario(file.filePath().toStdString()));
      QVERIFY2(!run.misfit() && end_of(run) == run.play().scenario.flaw->violation.name,
               qPrintable(file.baseName()));
    }
  }

  /// Random scripts under random schedules. Each file's name begins with the end that it came to.
  void any_run_that_release_1_saved_comes_to_the_same_end_or_says_why_not() {
    const QFileInfoList files = QDir(TESTS_DIR "/formats/1-random-runs").entryInfoList(QDir::Files);
    QVERIFY(files.size() > 20);
    for (const QFileInfo& file : files) {
      const StepRun run(load_scenario(file.filePath().toStdString()));
      const bool is_right =
          file.baseName() == "fixed"
              ? run.refit() == Refit::fault_was_fixed
              : run.refit() == Refit::same_end && end_of(run) == file.baseName().toStdString();
      QVERIFY2(is_right && !run.misfit(), qPrintable(file.fileName()));
      const StepRun again(parse_scenario(to_toml(run.saved()), "saved again"));
      QVERIFY(again.refit() == Refit::not_needed && !again.misfit());
      QCOMPARE(again.position(), run.position());
    }
  }
};

const bool step_test = enrol<StepTest>("step_test");

}  // namespace ringside::test

#include "step_test.moc"
