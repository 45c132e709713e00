/// Nothing that the user has typed, stepped or exported is lost unasked.

#include <QFileDialog>
#include <QMessageBox>
#include <QTabWidget>
#include <QTimer>

#include "files/disk.hpp"
#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"

namespace ringside::test {

class UnsavedWorkTest : public QObject {
  Q_OBJECT

  /// Gives this answer to any question, and this name to a file dialog. Returns whether it was
  /// asked.
  static bool asks(const std::function<void()>& action, QMessageBox::StandardButton answer,
                   const QString& path = {}) {
    bool asked = false;
    QTimer timer;
    connect(&timer, &QTimer::timeout, [&] {
      if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
        asked = true;
        box->button(answer)->click();
      } else if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(dialog)->accept();
      }
    });
    timer.start(1);
    action();
    return asked;
  }
  static bool asks_on_closing(Desk& desk, QMessageBox::StandardButton answer,
                              const QString& path = {}) {
    return asks([&] { desk.window.close(); }, answer, path);
  }
  static void show_scripts(Desk& desk) {
    desk.find<QTabWidget>([](const auto& tabs) { return tabs.tabText(1) == "Scripts"; })
        .setCurrentIndex(1);
  }

 private Q_SLOTS:
  void closing_asks_about_a_script_that_is_half_typed() {
    Desk desk("ring-lost-wakeup");
    show_scripts(desk);
    QTest::keyClicks(&desk.named<QLineEdit>("Script: writer"), "wri");
    QVERIFY(asks_on_closing(desk, QMessageBox::Cancel));
    QVERIFY(desk.window.isVisible());
    QVERIFY(!desk.window.save(desk.folder.filePath("a.toml")));
    QVERIFY(desk.window.notice().text().contains("has a mistake"));

    desk.type("Script: writer", "write 1");
    QVERIFY(!desk.window.save(desk.folder.filePath("no/such.toml")));
    QVERIFY(asks_on_closing(desk, QMessageBox::Cancel));
    QVERIFY(desk.window.save(desk.folder.filePath("a.toml")));
    QVERIFY(!asks_on_closing(desk, QMessageBox::Cancel));
  }

  void a_mistyped_script_outlasts_a_setting_and_has_no_verdict() {
    Desk desk("window-no-recheck", {"flaw=none"});
    desk.click("Explore");
    const QLabel& verdict = desk.named<QLabel>("verdict");
    QTRY_COMPARE(verdict.text(), "Holds");
    desk.type("Script: reader", "gte 0");
    desk.choose("scheme", "1");
    QCOMPARE(desk.named<QLineEdit>("Script: reader").text(), "gte 0");
    QVERIFY(
        desk.find<QLabel>([](auto& each) { return each.text().contains("'gte 0'"); }).isVisible());
    QCOMPARE(verdict.text(), "No verdict");
    desk.click("Step");
    show_scripts(desk);
    QCOMPARE(desk.named<QLineEdit>("Script: reader").text(), "gte 0");
    desk.type("Script: reader", "get 0");
    desk.click("Explore");
    QTRY_COMPARE(verdict.text(), "Holds");
    QCOMPARE(desk.scenario().text("scheme"), "1");
  }

  void a_run_stepped_by_hand_is_offered_back_and_saved_with_a_suffix() {
    Desk desk("window-no-recheck");
    for (const Qt::Key key : {Qt::Key_1, Qt::Key_2, Qt::Key_2, Qt::Key_Home}) desk.press(key);
    desk.click("Live");
    QVERIFY(asks_on_closing(desk, QMessageBox::Cancel));
    desk.window.open("ring");
    desk.click("Go back to it");
    QCOMPARE(desk.scenario().schedule.size(), 3U);
    desk.click("Next");
    QVERIFY(asks_on_closing(desk, QMessageBox::Save, desk.folder.filePath("mine")));
    const std::string saved = desk.folder.filePath("mine.toml").toStdString();
    QCOMPARE(core::load_scenario(saved).schedule.size(), 4U);
    QVERIFY(!desk.window.isVisible());
  }

  void saving_a_run_over_a_file_of_roles_asks() {
    Desk desk("ring");
    const QString path = desk.folder.filePath("roles.toml");
    const std::string mine = "structure = 'counter'\n";
    core::save_file(path.toStdString(), mine);
    desk.window.open(path);
    desk.click("Step");
    QVERIFY(asks([&] { desk.window.save(path); }, QMessageBox::Cancel));
    QCOMPARE(core::read_file(path.toStdString(), 100), mine);
  }

  void two_exports_are_both_written_before_the_window_closes() {
    Desk desk("window-no-reserve");
    const QStringList paths{desk.folder.filePath("a.pdf"), desk.folder.filePath("b.json")};
    for (const QString& path : paths) desk.window.export_run(path);
    QVERIFY(asks_on_closing(desk, QMessageBox::Save));
    QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), 60'000);
    for (const QString& path : paths) QVERIFY(QFile::exists(path));
  }
};

const bool unsaved_work_test = enrol<UnsavedWorkTest>("unsaved_work_test");

}  // namespace ringside::test

#include "unsaved_work_test.moc"
