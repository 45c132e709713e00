#include <QApplication>
#include <QSettings>
#include <cstdlib>

#include "app/commands.hpp"
#include "scenario/bad_input.hpp"
#include "ui/shell/main_window.hpp"

namespace ringside::app {

namespace {

/// Qt aborts if it cannot reach a display. This turns that into an ordinary refusal.
void refuse_if_fatal(QtMsgType type, const QMessageLogContext& /*context*/,
                     const QString& /*message*/) {
  if (type != QtFatalMsg) return;
  std::fputs(
      "ringside: cannot open a window, as there is no display that Qt can use; the "
      "subcommands in 'ringside --help' need none\n",
      stderr);
  std::_Exit(static_cast<int>(Exit::bad_input));
}

}  // namespace

Exit open_window(const Arguments& arguments) {
  std::optional<scenario::Scenario> given;
  std::optional<scenario::Lesson> lesson = scenario::load_lesson(arguments.scenario);
  if (lesson && !arguments.overrides.empty())
    throw scenario::BadInput("--set", "a lesson chooses its own settings");
  if (!lesson && (!arguments.scenario.empty() || !arguments.overrides.empty())) {
    given = scenario::load_scenario(
        arguments.scenario.empty() ? scenario::built_in_names().front() : arguments.scenario,
        arguments.overrides);
  }
  std::string name = "ringside";
  std::array argv{name.data()};
  int argc = 1;
  const QtMessageHandler usual = qInstallMessageHandler(refuse_if_fatal);
  const QApplication application(argc, argv.data());
  qInstallMessageHandler(usual);

  QSettings settings(QSettings::IniFormat, QSettings::UserScope, "ringside", "ringside");
  ui::MainWindow window(settings, std::move(given));
  if (lesson) window.begin(std::move(*lesson));
  window.show();
  QApplication::exec();
  return Exit::fine;
}

}  // namespace ringside::app
