#pragma once

#include <QAbstractButton>
#include <QLineEdit>
#include <QMenu>
#include <QTemporaryDir>
#include <QTest>

#include "files/catalog.hpp"
#include "ui/panels/thread_list.hpp"
#include "ui/shell/main_window.hpp"

namespace ringside::test {

/// The real window, and a hand to work it with.
struct Desk {
  explicit Desk(const std::string& name, const std::vector<std::string>& overrides = {})
      : window(settings, core::load_scenario(name, overrides)) {
    window.resize(1280, 720);
    window.show();
    std::ignore = QTest::qWaitForWindowActive(&window);
  }

  /// The first visible one for which `matches` is true.
  template <class Widget>
  [[nodiscard]] Widget& find(const std::function<bool(const Widget&)>& matches) const {
    QCoreApplication::processEvents();
    for (QWidget* each : window.findChildren<QWidget*>()) {
      auto* widget = dynamic_cast<Widget*>(each);
      if (widget != nullptr && widget->isVisible() && matches(*widget)) return *widget;
    }
    throw std::runtime_error(std::string("no such widget is on view: ") + typeid(Widget).name() +
                             " in " + window.windowTitle().toStdString());
  }
  template <class Widget>
  [[nodiscard]] Widget& named(const QString& name) const {
    return find<Widget>([&](const Widget& each) {
      return each.objectName() == name || each.accessibleName() == name;
    });
  }

  void click(const QString& text) const {
    QTest::mouseClick(&find<QAbstractButton>([&](const auto& each) {
      return each.text() == text || each.accessibleName() == text;
    }),
                      Qt::LeftButton);
  }
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(window.windowHandle(), key, modifiers);
  }
  void type(const QString& field, const QString& text) const {
    auto& edit = named<QLineEdit>(field);
    edit.selectAll();
    QTest::keyClicks(&edit, text);
    QTest::keyClick(&edit, Qt::Key_Return);
  }
  void choose(const QString& name, const QString& text) const {
    auto& choice = named<QComboBox>(name);
    choice.setCurrentIndex(choice.findText(text, Qt::MatchStartsWith));
    Q_EMIT choice.activated(choice.currentIndex());
  }

  /// Clicks the arrow beside a thread's button.
  [[nodiscard]] QMenu& ways_of(int thread) const {
    const auto& list = named<ui::ThreadList>("threads");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.arrow_area(thread).center());
    return open_menu();
  }
  [[nodiscard]] QMenu& open_menu() const {
    return find<QMenu>([](const QMenu&) { return true; });
  }
  static void pick(QMenu& menu, qsizetype item) {
    QTest::mouseClick(&menu, Qt::LeftButton, {},
                      menu.actionGeometry(menu.actions().at(item)).center());
  }
  void choose_way(int thread, qsizetype way) const { pick(ways_of(thread), way); }

  /// Until the mode on view has a frame of which this is true.
  [[nodiscard]] bool until(const std::function<bool(const core::Frame&)>& condition) const {
    return QTest::qWaitFor(
        [&] { return window.mode().frame() && condition(*window.mode().frame()); }, 60'000);
  }
  [[nodiscard]] const core::Scenario& scenario() { return window.document().scenario(); }
  [[nodiscard]] QString banner() const { return window.mode().banner().text(); }

  QTemporaryDir folder;
  QSettings settings{folder.filePath("settings.ini"), QSettings::IniFormat};
  ui::MainWindow window;
};

}  // namespace ringside::test
