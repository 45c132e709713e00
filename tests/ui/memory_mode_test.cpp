/// Stale loads and orders, by hand in the real window.

#include <QListWidget>

#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/modes/step_mode.hpp"

namespace ringside::test {

class MemoryModeTest : public QObject {
  Q_OBJECT

  static bool comes_to(Desk& desk, core::ModeOutcome outcome) {
    return QTest::qWaitFor([&] { return desk.window.mode().outcome() == outcome; }, 60'000);
  }

  /// Up to the writer's store to the tail.
  static void put_the_reader_to_sleep(Desk& desk) {
    desk.click("Step");
    while (desk.window.mode().frame()->threads[1].can_step) desk.press(Qt::Key_2);
    desk.press(Qt::Key_1);
  }

 private Q_SLOTS:
  void a_stale_load_is_made_by_hand_and_cured_from_the_code() {
    Desk desk("ring-release-tail");
    put_the_reader_to_sleep(desk);
    desk.press(Qt::Key_1);
    QVERIFY(desk.named<QWidget>("stores").accessibleDescription().contains(
        "writer may still read none"));
    desk.choose_way(0, 1);
    desk.press(Qt::Key_2);
    QVERIFY(desk.banner().contains("lost-wakeup"));

    for (int step = 0; step < 3; ++step) desk.press(Qt::Key_Left);
    const auto& code = desk.named<ui::CodePane>("source");
    const core::Knob& publish =
        *core::item_with(core::knobs(), &core::Knob::name, "ring-release-tail.hpp publish");
    QTest::mouseClick(code.viewport(), Qt::LeftButton, {}, code.area_of(publish).center());
    Desk::pick(desk.open_menu(), 2);
    QCOMPARE(desk.scenario().rules.orders,
             (engine::OrderChanges{{publish.site, engine::Order::seq_cst}}));

    put_the_reader_to_sleep(desk);
    QVERIFY(code.toPlainText().contains("store(tail, std::memory_order_seq_cst)"));
    desk.press(Qt::Key_1);
    QMenu& ways = desk.ways_of(0);
    QVERIFY(!ways.actions().at(1)->isEnabled());
    QVERIFY(ways.actions().at(1)->text().contains("steps 10, 11, 13"));
    ways.close();
    desk.click("Explore");
    QVERIFY(comes_to(desk, core::ModeOutcome::holds));
  }

  void explore_offers_a_cure_and_takes_it() {
    Desk desk("window-both-miss");
    desk.click("Explore");
    QVERIFY(comes_to(desk, core::ModeOutcome::violated));
    desk.click("Try orders");
    auto& list = desk.named<QListWidget>("Steps of the failure");
    QTRY_COMPARE_WITH_TIMEOUT(list.count(), 1, 60'000);
    QTest::keyClick(&list, Qt::Key_Home);
    QTest::keyClick(&list, Qt::Key_Return);
    QVERIFY(comes_to(desk, core::ModeOutcome::holds));
    QCOMPARE(desk.scenario().rules.orders.size(), 1U);
  }

  void under_sc_a_weak_flaw_holds_and_says_why() {
    Desk desk("window-both-miss");
    desk.click("Explore");
    desk.choose("memory", "sc");
    QVERIFY(comes_to(desk, core::ModeOutcome::holds));
    QVERIFY(desk.banner().contains("needs a stale load"));
  }

  void memory_is_shown_only_when_it_is_asked_for() {
    Desk desk("ring-lost-wakeup");
    desk.click("Step");
    desk.click("Finish operation");
    const auto* stores = desk.window.findChild<QWidget*>("stores");
    QVERIFY(!stores->isVisible());
    desk.press(Qt::Key_M);
    QVERIFY(stores->isVisible());
    desk.window.document().open(core::load_scenario("window-both-miss"));
    QVERIFY(stores->isVisible());
    desk.window.document().open(core::load_scenario("counter"));
    desk.click("Step");
    QVERIFY(!stores->isVisible());
  }
};

const bool memory_mode_test = enrol<MemoryModeTest>("memory_mode_test");

}  // namespace ringside::test

#include "memory_mode_test.moc"
