#include "ui/modes/measure_mode.hpp"

#include <QJsonArray>
#include <QJsonDocument>

#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"

namespace ringside::test {

class MeasureModeTest : public QObject {
  Q_OBJECT

  static QString conclusion_in(const Desk& desk) { return desk.named<QLabel>("conclusion").text(); }

 private Q_SLOTS:
  void a_sweep_fills_the_charts_is_exported_and_opens_in_live() {
    Desk desk("window");
    desk.click("Measure");
    desk.choose("Structure", "Ring");
    desk.find<QCheckBox>([](const auto& box) { return box.text() == "rwlock"; }).click();
    desk.type("Sweep: values", "2, 5");
    desk.click("Start");
    QVERIFY(conclusion_in(desk).contains("s left"));
    QTRY_VERIFY_WITH_TIMEOUT(conclusion_in(desk).contains("a plain mutex"), 60'000);
    auto& chart = desk.named<ui::Chart>("Throughput");
    QCOMPARE(chart.curves().size(), 2U);

    desk.window.export_to(desk.folder.filePath("results.json"));
    QFile json(desk.folder.filePath("results.json"));
    QVERIFY(json.open(QIODevice::ReadOnly));
    QCOMPARE(QJsonDocument::fromJson(json.readAll())[1]["readers"], 5);
    desk.window.export_to(desk.folder.filePath("results.png"));
    QVERIFY(!QImage(desk.folder.filePath("results.png")).isNull());

    desk.click("Start");
    desk.click("Cancel");
    QTRY_VERIFY(conclusion_in(desk).startsWith("Cut short"));
    QCOMPARE(chart.curves().size(), 4U);

    const QPoint point = chart.position_of(chart.curves()[0].points[1]);
    QTest::mouseClick(chart.childAt(point), Qt::LeftButton, {}, point);
    QCOMPARE(desk.window.mode().objectName(), "Live");
    QVERIFY(desk.until([](const core::Frame& frame) { return frame.threads.size() == 6; }));
    QCOMPARE(desk.scenario().text("guard"), "cas");
  }

  void a_bad_value_is_shown_and_nothing_runs() {
    Desk desk("notify");
    desk.click("Measure");
    desk.type("Sweep: values", "1, 65");
    desk.click("Start");
    QVERIFY(desk.banner().startsWith("Producers must be a whole number from 0 to 64"));
    QVERIFY(desk.named<ui::Chart>("Throughput").curves().empty());
  }
};

const bool measure_mode_test = enrol<MeasureModeTest>("measure_mode_test");

}  // namespace ringside::test

#include "measure_mode_test.moc"
