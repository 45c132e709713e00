/// The window when the machine, or its user, is not as one would wish.

#include <pthread.h>
#include <unistd.h>

#include <QAccessible>
#include <QScopeGuard>
#include <fstream>

#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/shell/painting_threads.hpp"
#include "ui/text.hpp"

namespace ringside::test {

constexpr auto every_mode = [] {
  using enum core::ModeId;
  return std::array{live, step, explore, measure, lessons, file};
}();

class HardshipTest : public QObject {
  Q_OBJECT

  /// No thread can have a stack this large.
  [[nodiscard]] static auto refuse_threads() {
    const auto set_stack = [](std::size_t size) {
      pthread_attr_t attributes;
      pthread_attr_init(&attributes);
      pthread_attr_setstacksize(&attributes, size);
      pthread_setattr_default_np(&attributes);
    };
    set_stack(std::size_t{1} << 60);
    return qScopeGuard([set_stack] { set_stack(8 << 20); });
  }

  static std::int64_t resident_bytes() {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
  }

  static bool can_be_reached(const QWidget& control) {
    const auto* button = qobject_cast<const QAbstractButton*>(&control);
    const bool arrows_reach_it = button != nullptr && button->group() != nullptr;
    return (control.focusPolicy() & Qt::TabFocus) != 0 || arrows_reach_it;
  }

 private Q_SLOTS:
  void each_mode_says_that_a_thread_cannot_start_and_works_when_one_can() {
    ui::secure_painting_threads();
    Desk desk("ring-lost-wakeup");
    {
      const auto refusal = refuse_threads();
      for (const QString mode : {"Live", "Explore", "Measure"}) {
        if (mode == "Measure") desk.window.open("ring");
        desk.click(mode);
        if (mode == "Measure") desk.click("Start");
        QTRY_VERIFY2(desk.banner().contains("thread could not be started"), qPrintable(mode));
      }
      desk.window.export_run(desk.folder.filePath("run.gif"));
      QVERIFY(desk.window.notice().text().contains("thread could not be started"));
    }
    desk.click("Live");
    QVERIFY(desk.until([](const auto& frame) { return frame.counter("written") > 0; }));
  }

  void every_mode_fits_a_small_screen_with_no_button_cut() {
    constexpr QSize small(952, 500);  // 1920 by 1080 at 200%, less a window's frame
    Desk desk("ring");
    const auto check = [&](const QString& what) {
      for (int turn = 0; turn < 4; ++turn) {
        desk.window.resize(small);
        QCoreApplication::processEvents();
      }
      QVERIFY2(desk.window.size() == small,
               qPrintable(what + " needs " + QTest::toString(desk.window.size())));
      for (const QPushButton* each : desk.window.findChildren<QPushButton*>()) {
        QVERIFY2(!each->isVisible() || each->width() >= each->minimumSizeHint().width(),
                 qPrintable(what + ": " + each->text()));
      }
    };
    for (const QString scenario : {"ring", "window", "notify", "log", "window-no-recheck"}) {
      desk.window.open(scenario);
      for (const core::ModeId mode : every_mode) {
        desk.window.switch_to(mode);
        check(scenario + " in " + ui::qt(name_of(mode)));
      }
    }
    for (const std::string& lesson : core::built_in_lesson_names()) {
      desk.window.open(lesson.c_str());
      check(lesson.c_str());
    }
  }

  void long_choices_wrap_before_an_audience() {
    Desk desk("ring");
    const std::string choice = "'" + QString("a long answer ").repeated(6).toStdString() + "',";
    desk.window.begin(core::parse_lesson("title = '" + std::string(200, 'T') +
                                             "'\n[[page]]\ntext = 'x'\nscenario = 'counter'\n"
                                             "mode = 'Step'\nanswer = 1\nchoices = [" +
                                             choice + choice + choice + choice + "]",
                                         "own.toml"));
    desk.press(Qt::Key_F5);
    QCoreApplication::processEvents();
    QVERIFY(desk.window.minimumSizeHint().width() <= 1024);
    const auto& button = desk.find<QPushButton>([](auto& each) { return each.text().size() > 60; });
    QVERIFY(button.height() >= 3 * button.fontMetrics().height());
  }

  void letter_keys_work_on_a_russian_layout() {
    Desk desk("window-no-recheck");
    constexpr quint32 us_o = 32;
    QKeyEvent press(QEvent::KeyPress, u'Щ', {}, us_o, 0, 0, "щ");
    QCoreApplication::sendEvent(desk.window.windowHandle(), &press);
    QCOMPARE(desk.window.mode().frame()->threads[0].operations, 1U);
  }

  void settings_that_are_old_damaged_or_unwritable_do_not_stop_it_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("structure");
    QTest::addColumn<QString>("notice");
    QFile old(TESTS_DIR "/formats/1-settings.ini");
    QVERIFY(old.open(QIODevice::ReadOnly));
    QTest::newRow("format 1") << old.readAll() << "window"
                              << "";
    QTest::newRow("not settings") << QByteArray("[\xff\nno equals sign") << "ring"
                                  << "damaged";
    QTest::newRow("bad values") << QByteArray("speed=1e99\ngeometry=x\nscenario=[[") << "ring"
                                << "damaged";
    QTest::newRow("unwritable") << QByteArray() << "ring"
                                << "cannot be saved";
  }
  void settings_that_are_old_damaged_or_unwritable_do_not_stop_it() {
    QFETCH(QByteArray, text);
    QFETCH(QString, structure);
    QFETCH(QString, notice);
    const QTemporaryDir folder;
    QFile file(folder.filePath("settings.ini"));
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) == text.size() && file.flush());
    // Even root cannot make a file inside another.
    QSettings settings(file.fileName() + (text.isEmpty() ? "/inside.ini" : ""),
                       QSettings::IniFormat);
    ui::MainWindow window(settings, {});
    QCOMPARE(QString::fromUtf8(window.document().scenario().structure->name.data()), structure);
    QCOMPARE(window.notice().text().isEmpty(), notice.isEmpty());
    QVERIFY2(window.notice().text().contains(notice), qPrintable(window.notice().text()));
  }

  void every_control_has_a_name_and_can_be_reached_by_keyboard() {
    QStringList faults;
    for (const char* scenario : {"log", "notify-leave-early"}) {
      Desk desk(scenario);
      for (const core::ModeId mode : every_mode) desk.window.switch_to(mode);
      for (QWidget* each : desk.window.findChildren<QWidget*>()) {
        const bool is_control =
            std::ranges::any_of(std::array{"QAbstractButton", "QComboBox", "QLineEdit", "QSlider",
                                           "QAbstractSpinBox", "QAbstractItemView"},
                                [each](const char* kind) { return each->inherits(kind); });
        const QWidget& parent = *each->parentWidget();
        const bool is_a_part = parent.inherits("QAbstractSpinBox") || parent.inherits("QTabBar") ||
                               parent.inherits("QAbstractItemView") ||
                               each->window() != &desk.window;
        if (!is_control || is_a_part) continue;
        const QString name = QAccessible::queryAccessibleInterface(each)->text(QAccessible::Name);
        const QString which =
            QString("%1 '%2' in a %3")
                .arg(each->metaObject()->className(), name, parent.metaObject()->className());
        if (!name.contains(QRegularExpression("\\w"))) faults << which + " has no name";
        if (!can_be_reached(*each)) faults << which + " takes no focus";
      }
    }
    faults.removeDuplicates();
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
  }

  void memory_stays_flat_over_half_an_hour_of_live() {
    if (!is_soak()) QSKIP("./run soak runs this");
    Desk desk("log");
    auto& speed = desk.named<QSlider>("speed");
    std::vector<std::int64_t> sizes;
    for (int minute = 0; minute < 30; ++minute) {
      speed.setValue(minute % 2 == 0 ? speed.maximum() : speed.maximum() / 2);
      QTest::qWait(60'000);
      sizes.push_back(resident_bytes());
      qInfo("after %d minutes: %.1f MB", minute + 1, static_cast<double>(sizes.back()) / 1e6);
    }
    QVERIFY(!desk.window.mode().frame()->violation);
    QVERIFY(desk.window.mode().frame()->counter("committed") > 0);
    QVERIFY(sizes.back() < sizes[4] + (4 << 20));
  }
};

const bool hardship_test = enrol<HardshipTest>("hardship_test");

}  // namespace ringside::test

#include "hardship_test.moc"
