#include "ui/modes/step_mode.hpp"

#include <QTabWidget>
#include <QTextBlock>

#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/modes/explore_mode.hpp"

namespace ringside::test {

class StepModeTest : public QObject {
  Q_OBJECT

  static const core::StepRun& run_in(const Desk& desk) {
    return dynamic_cast<ui::StepMode&>(desk.window.mode()).run();
  }
  static QString verdict_in(const Desk& desk) { return desk.named<QLabel>("verdict").text(); }

 private Q_SLOTS:
  void a_student_breaks_it_rewinds_explores_and_repairs_it() {
    Desk desk("window-no-recheck");
    desk.press(Qt::Key_1);
    desk.press(Qt::Key_1);
    auto& threads = desk.named<ui::ThreadList>("threads");
    QTest::mouseClick(threads.viewport(), Qt::LeftButton, {}, threads.button_area(1).center());
    desk.click("Finish operation");
    desk.click("Finish operation");
    desk.press(Qt::Key_1);
    desk.press(Qt::Key_O);
    QCOMPARE(desk.banner(), "Violated (wrong-id). Get 0 returned the value of id 2.");

    auto& timeline = desk.named<ui::Timeline>("timeline");
    desk.press(Qt::Key_Home);
    QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.point_of(1.5));
    QCOMPARE(run_in(desk).position(), 2U);
    QCOMPARE(desk.banner(), "");
    desk.press(Qt::Key_1);
    QCOMPARE(desk.named<QComboBox>("branches").count(), 2);
    desk.choose("branches", "Branch 1");
    QVERIFY(desk.banner().startsWith("Violated"));

    desk.click("Explore");
    QTRY_COMPARE(verdict_in(desk), "Violated");
    desk.click("Open in Step");
    QVERIFY(desk.banner().startsWith("Violated (wrong-id)"));
    desk.click("Explore");
    desk.click("Switch the flaw off");
    QTRY_COMPARE(verdict_in(desk), "Holds");
  }

  void the_code_pane_marks_the_real_line() {
    Desk desk("ring-no-dirty");
    desk.press(Qt::Key_1);
    const auto& code = desk.named<ui::CodePane>("source");
    QCOMPARE(code.file(), "core/ringside/ring/ring.hpp");
    QVERIFY(code.textCursor().block().text().contains("count_at(at).load"));
    QVERIFY(!code.extraSelections().isEmpty());
  }

  void playing_goes_on_to_the_end() {
    Desk desk("window-no-reserve");
    desk.click("Random");
    QTRY_VERIFY(run_in(desk).is_over());
    desk.click("Back");
    desk.click("Play on");
    QTRY_VERIFY(desk.banner().contains("barrier-refused"));
  }

  void a_script_error_shows_in_place_and_a_good_edit_is_saved() {
    Desk desk("window-no-recheck");
    desk.find<QTabWidget>([](const auto& tabs) { return tabs.tabText(1) == "Scripts"; })
        .setCurrentIndex(1);
    desk.type("Script: reader", "gte 1");
    QVERIFY(desk.named<QLabel>("error").text().contains("did you mean 'get ID'?"));
    QCOMPARE(desk.scenario().threads[0].script.size(), 2U);
    desk.type("Script: reader", "GET 1");
    desk.type("Name of reader", "<b>me");
    desk.click("Add a thread");
    desk.click("Remove leader");
    QCOMPARE(desk.window.mode().frame()->threads.size(), 2U);
    QVERIFY(desk.window.document().is_unsaved());

    desk.click("Next");
    QVERIFY(!desk.window.save(desk.folder.filePath("no/such/folder.toml")));
    QVERIFY(desk.window.save(desk.folder.filePath("é run.toml")));
    desk.window.open("ring");
    desk.window.open(desk.folder.filePath("é run.toml"));
    QCOMPARE(run_in(desk).position(), 1U);
    QCOMPARE(desk.scenario().threads[0].name, "<b>me");
    QCOMPARE(desk.scenario().threads[0].script[0].text, "get 1");
  }

  void a_search_can_be_cancelled_and_then_proves_nothing() {
    Desk desk("window", {"movers=2"});
    desk.click("Explore");
    desk.click("Cancel");
    QTRY_COMPARE(verdict_in(desk), "Incomplete");
  }

  void a_run_that_no_longer_fits_offers_a_search() {
    Desk desk("ring");
    core::Scenario saved = core::load_scenario("ring-lost-wakeup");
    saved.schedule = {{"writer", "cas nothing"}};
    desk.window.document().open(saved);
    QVERIFY(desk.banner().startsWith("The schedule stops fitting at step 1"));
    desk.click("Search again");
    QTRY_COMPARE(verdict_in(desk), "Violated");
  }
};

const bool step_mode_test = enrol<StepModeTest>("step_mode_test");

}  // namespace ringside::test

#include "step_mode_test.moc"
