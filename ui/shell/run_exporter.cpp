#include "ui/shell/run_exporter.hpp"

#include <QFile>

#include "engine/live/start_thread.hpp"
#include "ui/files/film.hpp"

namespace ringside::ui {

void RunExporter::add(const scenario::Scenario& run, const QString& path) {
  jobs_.push_back({run, path, &Theme::current()});
  show_progress();
  if (jobs_.size() == 1) start_first();
}

void RunExporter::show_progress() {
  QStringList paths;
  for (const Job& job : jobs_) paths << job.path;
  const auto cancel = [this] {
    if (!is_busy()) return;
    jobs_.erase(jobs_.begin() + 1, jobs_.end());
    thread_.request_stop();
  };
  notice_.say(Banner::Kind::plain, "Exporting " + paths.join(", and then "), {{"Cancel", cancel}});
}

void RunExporter::start_first() {
  const auto save = [this, job = jobs_.front()](const std::stop_token& stop) {
    constexpr QSize size(1280, 720);
    QString failure;
    try {
      save_film({job.run, size, *job.theme}, QFile::encodeName(job.path).toStdString(), {}, stop);
      if (stop.stop_requested()) failure = "The export of " + job.path + " was cancelled";
    } catch (const std::exception& error) {
      failure = error.what();
    }
    QMetaObject::invokeMethod(this, [=, this] { end_first(failure); });
  };
  try {
    thread_ = engine::start_thread(save);
  } catch (const engine::NoThread& error) {
    end_first(error.what());
  }
}

void RunExporter::end_first(const QString& failure) {
  failure.isEmpty() ? written_.append(jobs_.front().path) : failures_.append(failure);
  jobs_.pop_front();
  if (is_busy()) {
    show_progress();
    return start_first();
  }
  QStringList words = std::exchange(failures_, {});
  const bool all_written = words.isEmpty();
  if (!written_.isEmpty()) words << "Exported " + std::exchange(written_, {}).join(" and ");
  notice_.remark(all_written ? Banner::Kind::good : Banner::Kind::bad, words.join(". "));
  if (all_written) Q_EMIT succeeded();
}

}  // namespace ringside::ui
