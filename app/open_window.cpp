#include <QApplication>
#include <QSettings>
#include <cstdlib>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "haproxy/ring_file.hpp"
#include "model/bad_input.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/shell/painting_threads.hpp"
#include "ui/theme/theme.hpp"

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
  std::optional<core::Scenario> given;
  // All is checked before there is a window, so that bad input is an exit status.
  const bool is_ring = haproxy::is_binary_file(arguments.scenario);
  if (is_ring) std::ignore = haproxy::RingFile(arguments.scenario).header();
  const bool is_other = is_ring || core::load_lesson(arguments.scenario);
  if (is_other && !arguments.overrides.empty())
    throw core::BadInput("--set", "only a scenario has parameters");
  if (!is_other && (!arguments.scenario.empty() || !arguments.overrides.empty()))
    given = core::load_scenario(
        arguments.scenario.empty() ? core::built_in_names().front() : arguments.scenario,
        arguments.overrides);
  ui::secure_painting_threads();
  std::string name = "ringside";
  std::array argv{name.data()};
  int argc = 1;
  const QtMessageHandler usual = qInstallMessageHandler(refuse_if_fatal);
  const QApplication application(argc, argv.data());
  qInstallMessageHandler(usual);
  QApplication::setDesktopFileName("ringside");
  QApplication::setWindowIcon(ui::program_icon());

  QSettings settings(QSettings::IniFormat, QSettings::UserScope, "ringside", "ringside");
  ui::MainWindow window(settings, std::move(given));
  if (is_other) window.open_bytes(arguments.scenario);
  window.show();
  // It closes as it would for a click, and so asks about unsaved work.
  const std::stop_callback on_interruption(interruption(), [&window] {
    QMetaObject::invokeMethod(&window, &QWidget::close, Qt::QueuedConnection);
  });
  QApplication::exec();
  return Exit::fine;
}

}  // namespace ringside::app
