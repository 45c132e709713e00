#include <QAccessible>

#include "tests/haproxy/ring_maker.hpp"
#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/panels/message_list.hpp"
#include "ui/text.hpp"
#include "ui/views/all.hpp"
#include "ui/views/ring_geometry.hpp"

namespace ringside::test {

class FileModeTest : public QObject {
  Q_OBJECT

  static const core::RingPicture& ring_in(const core::Frame& frame) {
    return dynamic_cast<const core::RingPicture&>(*frame.picture);
  }

 private Q_SLOTS:
  void a_ring_file_is_shown_searched_and_followed() {
    Desk desk("window");
    const QString path = desk.folder.filePath("events.ring");
    RingMaker ring(192);
    for (int i = 1; i <= 30; ++i)
      ring.write("message " + std::to_string(100 + i) + std::string(87, '.'));
    RingMaker::save(path, ring.bytes());
    desk.window.open(path);
    QVERIFY(desk.until([](const auto& frame) { return ring_in(frame).record_count == 30; }));
    QVERIFY(desk.named<QLabel>("summary").text().contains("30 messages"));

    desk.type("Search", "message 112");
    QCOMPARE(ring_in(*desk.window.mode().frame()).selected.first, 1100U);
    auto& view = desk.named<ui::ViewSurface>("view");
    const double zoom = ui::make_ring_view()->zoom_for(view.size());
    const ui::RingGeometry geometry(QSizeF(view.size()) / zoom, ring.area.size());
    QTest::mouseClick(&view, Qt::LeftButton, {},
                      (zoom * geometry.point(geometry.turn_of(2050), geometry.middle())).toPoint());
    QCOMPARE(desk.named<ui::MessageList>("Messages").selected(), 21U);
    const auto* spoken = QAccessible::queryAccessibleInterface(&desk.named<QWidget>("Messages"));
    QStringList selected;
    for (int row = 0; row < spoken->childCount(); ++row) {
      if (spoken->child(row)->state().selected)
        selected << spoken->child(row)->text(QAccessible::Name);
    }
    QCOMPARE(selected, {"Message 21: message 121" + QString(87, '.')});

    for (int i = 0; i < 15; ++i) ring.write(std::string(98, 'n'));
    RingMaker::save(path, ring.bytes());
    QVERIFY(desk.until([](const auto& frame) { return ring_in(frame).totals.written == 45; }));
    QVERIFY(QFile::rename(path, path + ".bak"));
    RingMaker fresh(192);
    fresh.write("again");
    RingMaker::save(path, fresh.bytes());
    QVERIFY(desk.until([](const auto& frame) { return ring_in(frame).record_count == 1; }));
  }

  void a_file_that_is_no_ring_leaves_the_run_alone() {
    Desk desk("ring");
    desk.window.open(
        RingMaker::save(desk.folder.filePath("zeros"), QByteArray(5000, '\0')).c_str());
    QVERIFY(desk.window.notice().text().contains("not an HAProxy ring file"));
    QCOMPARE(desk.window.mode().objectName(), "Live");
  }

  void control_codes_and_stray_bytes_are_spelt_out() {
    QCOMPARE(ui::printable("é\x1b[2J\xff\xc2\x9b<b>"), "é\\x1b[2J\\xff\\xc2\\x9b<b>");
  }
};

const bool file_mode_test = enrol<FileModeTest>("file_mode_test");

}  // namespace ringside::test

#include "file_mode_test.moc"
