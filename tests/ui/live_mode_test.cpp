#include "ui/modes/live_mode.hpp"

#include "structures/registry.hpp"
#include "structures/ring/ring_picture.hpp"
#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/text.hpp"

namespace ringside::test {

using core::Frame;

class LiveModeTest : public QObject {
  Q_OBJECT

  static void speed_up(Desk& desk, int speed = 28) { desk.named<QSlider>("speed").setValue(speed); }
  static bool has_frozen(const Frame& frame) {
    return std::ranges::any_of(frame.threads, &core::ThreadView::frozen);
  }

 private Q_SLOTS:
  void stalling_a_reader_shows_drops_everywhere() {
    Desk desk("ring");
    speed_up(desk);
    QVERIFY(desk.until([](const Frame& frame) { return frame.counter("written") > 0; }));
    desk.click("Stall a reader");
    QVERIFY(desk.until(
        [](const Frame& frame) { return has_frozen(frame) && frame.counter("dropped") > 50; }));
    QTRY_VERIFY(desk.named<ui::EventList>("events").lines().first().startsWith("writer drops"));
    const auto& chart = desk.named<ui::Chart>("Throughput");
    QTRY_VERIFY(!chart.curves().back().points.isEmpty() &&
                chart.curves().back().points.back().y() > 0);
    const std::uint64_t written = desk.window.mode().frame()->counter("written");
    desk.click("Let the reader go");
    QVERIFY(desk.until([&](const Frame& frame) {
      return !has_frozen(frame) && frame.counter("written") > written + 20;
    }));
  }

  void every_control_changes_its_parameter() {
    for (const core::Structure& structure : core::structures()) {
      Desk desk{std::string(structure.name)};
      for (const core::Parameter& parameter : structure.parameters) {
        const std::int64_t before = desk.scenario().value(parameter.name);
        const auto next = static_cast<std::size_t>(before + 1);
        parameter.choices.empty()
            ? desk.click(ui::qt(parameter.label) + ": more")
            : desk.choose(ui::qt(parameter.name),
                          ui::qt(parameter.choices[next % parameter.choices.size()]));
        QVERIFY2(desk.scenario().value(parameter.name) != before,
                 std::string(parameter.name).c_str());
        QVERIFY(desk.until([](const Frame& frame) { return !frame.threads.empty(); }));
      }
    }
  }

  void every_trouble_does_something() {
    for (const core::Structure& structure : core::structures()) {
      for (const core::Trouble& trouble : structure.troubles) {
        Desk desk{std::string(structure.name)};
        speed_up(desk, trouble.hurry > 0 ? 0 : 28);
        QVERIFY(desk.until([](const Frame&) { return true; }));
        const core::Scenario before = desk.scenario();
        desk.click(ui::qt(trouble.label));
        if (!trouble.parameter.empty())
          QVERIFY(desk.scenario().value(trouble.parameter) != before.value(trouble.parameter));
        if (trouble.slows)
          QVERIFY(desk.until([](const Frame& frame) {
            return frame.troubles.front() != core::TroubleState::off;
          }));
        if (trouble.freeze_at) QVERIFY(desk.until(has_frozen));
        if (trouble.hurry == 0) continue;
        // A thread in slow motion may be holding a lock that the burst needs.
        speed_up(desk, 12);
        QVERIFY(desk.until([&](const Frame& frame) {
          return std::ranges::max(frame.threads, {}, &core::ThreadView::operations).operations >=
                 trouble.hurry;
        }));
      }
    }
  }

  void threads_are_added_frozen_slowed_and_removed_without_a_restart() {
    Desk desk("ring");
    QVERIFY(desk.until([](const Frame&) { return true; }));
    const std::uint64_t run = desk.window.mode().frame()->run;
    desk.type("readers", "5");
    QVERIFY(desk.until([](const Frame& frame) { return frame.threads.size() == 6; }));
    auto& list = desk.named<ui::ThreadList>("threads");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.button_area(1).center());
    QVERIFY(desk.until([](const Frame& frame) { return frame.threads[1].frozen; }));
    desk.named<QSpinBox>("delay").setValue(700);
    QVERIFY(desk.until([](const Frame& frame) { return frame.threads[1].delay.count() == 700; }));
    desk.click("Remove");
    QVERIFY(desk.until([](const Frame& frame) {
      return frame.threads.size() == 5 && frame.threads[1].name == "reader 2";
    }));
    QCOMPARE(desk.scenario().value("readers"), 4);
    QCOMPARE(desk.window.mode().frame()->run, run);
  }

  void paused_it_moves_one_step_for_each_key() {
    Desk desk("ring", {"readers=0"});
    desk.press(Qt::Key_Space);
    desk.press(Qt::Key_R, Qt::ControlModifier);
    for (const char* sentence :
         {"writer takes the write lock", "writer copies", "writer publishes"}) {
      desk.press(Qt::Key_Period);
      QVERIFY(desk.until([&](const Frame& frame) {
        return frame.last_step && frame.last_step->sentence.starts_with(sentence);
      }));
    }
    QCOMPARE(desk.window.mode().frame()->counter("written"), 1U);
  }

  void at_full_speed_the_list_says_how_many_it_left_out() {
    Desk desk("notify");
    speed_up(desk, ui::fastest_speed);
    QTRY_VERIFY(desk.named<ui::EventList>("events").lines().join('\n').contains("left out"));
  }

  void bad_input_is_shown_and_leaves_the_run_alone() {
    Desk desk("ring");
    QVERIFY(desk.until([](const Frame&) { return true; }));
    const std::uint64_t run = desk.window.mode().frame()->run;
    desk.type("readers", "256");
    QCOMPARE(desk.window.notice().text(), "Readers must be a whole number from 0 to 255, not 256.");
    QCOMPARE(desk.named<QLineEdit>("readers").text(), "3");
    desk.window.open(TESTS_DIR "/CMakeLists.txt");
    QVERIFY(desk.window.notice().text().contains("CMakeLists.txt:1: not valid TOML"));
    QCOMPARE(desk.window.mode().frame()->run, run);
  }

  void a_flaw_that_does_not_strike_proves_nothing_and_one_that_does_can_be_reset() {
    Desk desk("ring");
    speed_up(desk);
    desk.choose("flaw", "relaxed-tail");
    QTRY_VERIFY(desk.banner().contains("proves nothing"));
    desk.choose("scenarios", "Sliding window");
    desk.choose("flaw", "overwrite-counts");
    QTRY_VERIFY_WITH_TIMEOUT(desk.banner().startsWith("Stopped."), 60'000);
    desk.choose("flaw", "none");
    QVERIFY(desk.until(
        [](const Frame& frame) { return !frame.violation && frame.counter("slid") > 20; }));
  }

  void settings_are_remembered() {
    Desk desk("window");
    desk.choose("scheme", "3");
    desk.press(Qt::Key_T, Qt::ControlModifier);
    speed_up(desk, 5);
    desk.window.close();
    ui::Theme::dark().apply();
    ui::MainWindow again(desk.settings, {});
    QCOMPARE(again.document().scenario().text("scheme"), "3");
    QCOMPARE(again.findChild<QSlider*>("speed")->value(), 5);
    QVERIFY(!ui::Theme::current().is_dark);
    desk.settings.setValue("scenario", "nonsense");
    QCOMPARE(ui::MainWindow(desk.settings, {}).document().scenario().name, "ring");
  }
};

const bool live_mode_test = enrol<LiveModeTest>("live_mode_test");

}  // namespace ringside::test

#include "live_mode_test.moc"
