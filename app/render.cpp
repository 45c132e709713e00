#include <QGuiApplication>
#include <QRegularExpression>
#include <print>
#include <ringside/sync/parking.hpp>
#include <thread>

#include "app/commands.hpp"
#include "haproxy/snapshot.hpp"
#include "model/bad_input.hpp"
#include "modes/live/live_run.hpp"
#include "ui/files/film.hpp"
#include "ui/files/poster.hpp"

namespace ringside::app {

namespace {

using namespace std::chrono_literals;

constexpr int least_side = 64;
constexpr int most_side = 8192;

QSize parse_size(const std::string& text) {
  const auto match = QRegularExpression(R"(^\s*(\d{1,9})\s*[xX]\s*(\d{1,9})\s*$)")
                         .match(QString::fromStdString(text));
  const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
  if (std::min(size.width(), size.height()) < least_side ||
      std::max(size.width(), size.height()) > most_side) {
    throw core::BadInput("--size", "expected WxH, each from {} to {}, not {}", least_side,
                         most_side, core::in_quotes(text));
  }
  return size;
}

/// Roles run on real threads for a moment: slowly if the picture can show each step.
core::Frame live_frame(const ui::Poster& poster) {
  core::LiveRun run(poster.scenario, {.step_time = 100us}, engine::Priority::normal);
  for (const Deadline end = deadline_after(300ms);
       run.tick() && std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(20ms);
  }
  return run.frame(poster.viewport());
}

core::Frame stepped_frame(const ui::Poster& poster, std::optional<std::size_t> step) {
  core::StepRun run(poster.scenario);
  play_out(run, step);
  return run.frame(poster.viewport());
}

}  // namespace

Exit render(const Arguments& arguments) {
  std::optional<haproxy::Snapshot> file;
  if (haproxy::is_binary_file(arguments.scenario))
    file.emplace(haproxy::RingFile(arguments.scenario));
  if (file && (arguments.step || arguments.handout || !arguments.overrides.empty()))
    throw core::BadInput(arguments.scenario, "a ring file has no steps or parameters");
  const core::Scenario loaded = file ? ui::stand_in_for(*file) : arguments.load();
  const QSize size = parse_size(arguments.size);
  const QString format = ui::format_of(
      arguments.out,
      arguments.handout ? QStringList{"pdf"} : QStringList{"png", "svg", "pdf", "gif", "json"});
  core::check_writable(arguments.out);
  if (core::is_same_file(arguments.out, arguments.scenario))
    throw core::BadInput(arguments.out, "this is the file to draw; give --out another name");

  std::string name = "ringside";
  std::array argv{name.data()};
  int argc = 1;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "*.warning=false");
  const QGuiApplication fonts(argc, argv.data());

  const ui::Poster poster{loaded, size,
                          arguments.theme == "light" ? ui::Theme::light() : ui::Theme::dark()};
  if (file) {
    poster.save(arguments.out, file->frame(poster.viewport()));
    if (file->damage().empty()) return Exit::fine;
    std::print(stderr, "ringside: {}: {}\n", arguments.scenario, file->damage());
    return Exit::violation;
  }
  if (const auto refit = fit_saved_schedule(core::Play(loaded)).refit;
      refit != core::Refit::not_needed) {
    std::print(stderr, "ringside: {}\n", sentence_for(refit));
  }
  if (arguments.handout || format == "gif" || format == "json") {
    ui::save_film(poster, arguments.out, arguments.step);
  } else {
    const bool stepped = arguments.step || is_stepped(loaded);
    poster.save(arguments.out,
                stepped ? stepped_frame(poster, arguments.step) : live_frame(poster));
  }
  return Exit::fine;
}

}  // namespace ringside::app
