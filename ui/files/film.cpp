#include "ui/files/film.hpp"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPdfWriter>
#include <format>
#include <ringside/sync/parking.hpp>
#include <thread>

#include "model/bad_input.hpp"
#include "modes/live/live_run.hpp"
#include "ui/files/gif.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using namespace std::chrono_literals;
using core::Frame;
using core::StepRun;

namespace {

constexpr std::size_t most_steps_drawn = 500;
constexpr int live_frames = 80;
constexpr auto live_frame_time = 100ms;

void for_each_state(StepRun& run, const Poster& poster, const std::stop_token& stop,
                    const std::function<void(const Frame&, bool is_last)>& use) {
  const std::size_t last = run.position();
  if (last > most_steps_drawn) {
    throw core::BadInput("", "at most {} steps can be drawn, and this run has {}; end it earlier",
                         most_steps_drawn, last);
  }
  for (std::size_t position = 0; position <= last && !stop.stop_requested(); ++position) {
    run.go_to(position);
    Frame frame = run.frame(poster.viewport());
    if (frame.last_step)
      frame.last_step->sentence = std::format("step {}: {}", position, frame.last_step->sentence);
    use(frame, position == last);
  }
}

std::string live_gif(const Poster& poster, const std::stop_token& stop) {
  std::vector<Frame> frames;
  {
    // Drawn afterwards, so that the frames are evenly spaced.
    core::LiveRun run(poster.scenario, {.step_time = 35ms}, engine::Priority::normal);
    for (Deadline next = deadline_after(0s);
         std::ssize(frames) < live_frames && !stop.stop_requested();) {
      std::this_thread::sleep_until(next += live_frame_time);
      frames.push_back(run.frame(poster.viewport()));
    }
  }
  Gif gif(poster.size);
  for (const Frame& frame : frames) {
    if (!stop.stop_requested()) gif.add(poster.image(frame), live_frame_time);
  }
  return gif.finish();
}

std::string stepped_gif(StepRun& run, const Poster& poster, const std::stop_token& stop) {
  Gif gif(poster.size);
  for_each_state(run, poster, stop, [&](const Frame& frame, bool is_last) {
    gif.add(poster.image(frame), is_last ? 4000ms : 900ms);
  });
  return gif.finish();
}

std::string handout(StepRun& run, const Poster& poster, const std::stop_token& stop) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&bytes);
  poster.lay_out(pdf);
  QPainter painter(&pdf);
  for_each_state(run, poster, stop, [&](const Frame& frame, bool is_last) {
    poster.paint(painter, frame);
    if (!is_last) pdf.newPage();
  });
  painter.end();
  return bytes.data().toStdString();
}

/// Chrome's trace format. A step lasts a millisecond, and lies inside its operation.
std::string trace(const StepRun& run) {
  constexpr qint64 step_time = 1000;
  QJsonArray events;
  const auto add = [&](const QString& name, core::ThreadId thread, QJsonObject fields) {
    fields["name"] = name;
    fields["pid"] = 1;
    fields["tid"] = number(thread);
    events.append(fields);
  };
  for (const core::Identity& member : run.play().cast.members()) {
    add("thread_name", member.id, {{"ph", "M"}, {"args", QJsonObject{{"name", qt(member.name)}}}});
  }
  const auto steps = std::span(run.steps()).first(run.position());
  std::map<std::pair<core::Choice, std::uint64_t>, qint64> operation_ends;
  for (qint64 time = 0; const auto& record : steps)
    operation_ends[{record.thread, record.operation}] = time += step_time;
  for (qint64 time = 0; const auto& record : steps) {
    if (const auto first = operation_ends.extract({record.thread, record.operation})) {
      add(qt(record.activity), record.step.thread,
          {{"ph", "X"}, {"ts", time}, {"dur", first.mapped() - time}});
    }
    add(qt(run.describe(record).sentence), record.step.thread,
        {{"ph", "X"},
         {"ts", time},
         {"dur", step_time},
         {"args", QJsonObject{{"source", source_text(record.step.access.where)}}}});
    time += step_time;
  }
  if (const engine::Verdict verdict = run.verdict()) {
    add(qt(verdict->message), verdict->thread,
        {{"ph", "i"}, {"s", "g"}, {"ts", std::ssize(steps) * step_time}});
  }
  return QJsonDocument(QJsonObject{{"traceEvents", events}}).toJson().toStdString();
}

}  // namespace

void save_film(const Poster& poster, const std::string& path, std::optional<std::size_t> last_step,
               const std::stop_token& stop) {
  const QString format = format_of(path, {"gif", "pdf", "json"});
  core::check_writable(path);
  std::string bytes;
  if (format == "gif" && !last_step && !is_stepped(poster.scenario)) {
    bytes = live_gif(poster, stop);
  } else {
    StepRun run(poster.scenario);
    play_out(run, last_step);
    bytes = format == "gif"   ? stepped_gif(run, poster, stop)
            : format == "pdf" ? handout(run, poster, stop)
                              : trace(run);
  }
  if (!stop.stop_requested()) core::save_file(path, bytes);
}

}  // namespace ringside::ui
