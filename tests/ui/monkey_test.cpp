/// A seeded monkey at the real window. RINGSIDE_SEED picks another one.

#include <QAbstractScrollArea>
#include <QDialog>
#include <QMessageBox>
#include <QTimer>
#include <random>
#include <set>

#include "course/lesson.hpp"
#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/text.hpp"

namespace ringside::test {

class Monkey : public Desk {
 public:
  explicit Monkey(unsigned seed) : Desk("ring"), random_(seed) {
    // A menu or a dialog has an event loop of its own, so only a timer can reach it.
    QObject::connect(&dismisser_, &QTimer::timeout, [this] { answer_what_is_in_front(); });
    dismisser_.start(15);
  }

  void act() {
    window.show();  // after Quit
    window.activateWindow();
    const int choice = below(100);
    if (choice < 48) {
      click_something();
    } else if (choice < 70) {
      press_something();
    } else if (choice < 82) {
      type_something();
    } else if (choice < 88) {
      scroll_something();
    } else if (choice < 94) {
      using enum core::ModeId;
      window.switch_to(one_of(QList{live, live, step, step, explore, measure, lessons}));
    } else if (choice < 96) {
      window.resize(400 + below(1600), 300 + below(800));
    } else {
      window.open(
          ui::qt(one_of(choice < 99 ? core::built_in_names() : core::built_in_lesson_names())));
    }
    QTest::qWait(below(8) == 0 ? 40 : 1);
  }

 private:
  int below(std::ptrdiff_t bound) {
    return static_cast<int>(random_() %
                            static_cast<std::size_t>(std::max<std::ptrdiff_t>(1, bound)));
  }
  template <class List>
  typename List::value_type one_of(const List& list) {
    return *std::next(list.begin(), below(std::ssize(list)));
  }
  QPoint point_in(const QWidget& widget) { return {below(widget.width()), below(widget.height())}; }

  template <class Widget>
  Widget* any() {
    QList<Widget*> usable = window.findChildren<Widget*>();
    usable.removeIf([this](Widget* each) {
      return !each->isVisible() || !each->isEnabled() || each->window() != &window;
    });
    return usable.empty() ? nullptr : one_of(usable);
  }

  /// Through the window, so that it lands on whatever is really there.
  void click_something() {
    QWidget* target = any<QAbstractButton>();
    if (below(3) == 0) target = any<QComboBox>();
    if (target == nullptr || below(3) == 0) target = any<QWidget>();
    const QPoint at = target->mapTo(&window, point_in(*target));
    QWindow* handle = window.windowHandle();
    if (!window.rect().contains(at)) return;
    if (below(10) == 0) return QTest::mouseDClick(handle, Qt::LeftButton, {}, at);
    const QPoint to = below(8) == 0 ? point_in(window) : at;
    QTest::mousePress(handle, Qt::LeftButton, {}, at);
    QTest::mouseMove(handle, to);
    QTest::mouseRelease(handle, Qt::LeftButton, {}, to);
  }

  void press_something() {
    const QList<QAction*> actions = window.mode().actions() + window.actions();
    if (const QKeySequence key = one_of(actions)->shortcut(); below(3) != 0 && !key.isEmpty()) {
      return press(key[0].key(), key[0].keyboardModifiers());
    }
    press(one_of(std::array{Qt::Key_Tab, Qt::Key_Return, Qt::Key_Space, Qt::Key_Up, Qt::Key_Down,
                            Qt::Key_End, Qt::Key_Delete, Qt::Key_Escape, Qt::Key_1, Qt::Key_2}));
  }

  void type_something() {
    auto* field = any<QLineEdit>();
    if (field == nullptr) return;
    QString text = one_of(QStringList{"", "0", "1", "2", "3", "7", "64", "255", "300", "65536",
                                      "4 MiB", "-1", "1,2", "99999999999999999999", "<b>é&", "a"});
    if (field->objectName() == "script" && below(8) != 0) {
      text.clear();
      for (int count = below(5); count > 0; --count) {
        text += ui::qt(one_of(scenario().structure->operations).pattern)
                    .replace("NAME", "log")
                    .replace(QRegularExpression("[A-Z]+"), QString::number(below(4))) +
                ";";
      }
    }
    field->setFocus();
    field->selectAll();
    field->insert(text);
    if (below(6) != 0) press(Qt::Key_Return);
  }

  void scroll_something() {
    auto* target = any<QWidget>();
    const QPoint at = target->mapTo(&window, point_in(*target));
    QWidget* under = window.childAt(at);
    if (under == nullptr) return;
    QWheelEvent wheel(under->mapFrom(&window, at), window.mapToGlobal(at), {},
                      {0, 120 * (below(21) - 10)}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(under, &wheel);
  }

  void answer_what_is_in_front() {
    if (QWidget* popup = QApplication::activePopupWidget()) {
      // Posted, as what it chooses may open a dialog, and this timer must be free to close that.
      QTimer::singleShot(0, popup, [this] {
        for (int keys = below(9); keys >= 0 && QApplication::activePopupWidget() != nullptr;
             --keys) {
          QTest::keyClick(QApplication::activePopupWidget()->windowHandle(),
                          keys > 0 ? Qt::Key_Down : Qt::Key_Return);
        }
        if (QWidget* left = QApplication::activePopupWidget()) left->close();
      });
    } else if (auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
      one_of(question->buttons())->click();
    } else if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
      dialog->reject();  // so that no file is written
    }
  }

  std::mt19937 random_;
  QTimer dismisser_;
};

class MonkeyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_window_survives_and_the_correct_code_never_fails() {
    const auto seed = static_cast<unsigned>(qEnvironmentVariableIntValue("RINGSIDE_SEED"));
    qInfo("RINGSIDE_SEED=%u", seed);
    Monkey monkey(seed);
    std::set<QString> modes;
    int actions = 0;
    for (const QDeadlineTimer end(std::chrono::minutes(is_soak() ? 20 : 0));
         actions < 500 || !end.hasExpired(); ++actions) {
      monkey.act();
      modes.insert(monkey.window.mode().objectName());
      const core::Scenario& open = monkey.scenario();
      const ui::FramePointer frame = monkey.window.mode().frame();
      // A script may rightly deadlock, and the plain counter is meant to lose updates.
      const engine::Verdict violation = frame ? frame->violation : std::nullopt;
      if (violation && monkey.window.mode().id == core::ModeId::live && open.flaw == nullptr &&
          !open.has_scripts() && open.structure->name != "counter") {
        QFAIL(violation.value_or(engine::Violation{}).message.c_str());
      }
    }
    qInfo("%d actions", actions);
    QCOMPARE(modes.size(), 5U);
    monkey.window.document().open(core::load_scenario("ring"));
    monkey.window.switch_to(core::ModeId::step);
    QVERIFY(monkey.until([](const auto& frame) { return !frame.threads.empty(); }));
  }
};

const bool monkey_test = enrol<MonkeyTest>("monkey_test");

}  // namespace ringside::test

#include "monkey_test.moc"
