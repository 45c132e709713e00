#pragma once

#include <QFile>
#include <deque>

#include "model/scenario.hpp"
#include "ui/files/film.hpp"
#include "ui/modes/post.hpp"
#include "ui/panels/banner.hpp"
#include "ui/text.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

/// Saves whole runs in the background, one after another, and tells of it in a banner.
class RunExporter final : public QObject {
  Q_OBJECT

 public:
  explicit RunExporter(Banner& notice) : notice_(notice) {}

  void add(const core::Scenario& run, const QString& path) {
    jobs_.push_back({run, path, &Theme::current()});
    show_progress();
    if (jobs_.size() == 1) start_first();
  }

  [[nodiscard]] bool is_busy() const { return !jobs_.empty(); }

 Q_SIGNALS:
  /// It is no longer busy, and every export was written.
  void succeeded();

 private:
  struct Export {
    core::Scenario run;
    QString path;
    const Theme* theme;
  };

  void start_first() {
    const Export& first = jobs_.front();
    job_.start(
        [first](const core::Job::Progress& job) {
          constexpr QSize size(1280, 720);
          const std::string path = QFile::encodeName(first.path).toStdString();
          save_film({first.run, size, *first.theme}, path, {}, job.stop);
          return job.stop.stop_requested() ? "The export of " + first.path + " was cancelled"
                                           : QString();
        },
        [this](const core::Job::Result<QString>& end) { end_first(end ? *end : qt(end.error())); });
  }

  void end_first(const QString& failure) {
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

  void show_progress() {
    QStringList paths;
    for (const Export& each : jobs_) paths << each.path;
    const auto cancel = [this] {
      if (!is_busy()) return;
      jobs_.erase(jobs_.begin() + 1, jobs_.end());
      job_.cancel();
    };
    notice_.say(Banner::Kind::plain, "Exporting " + paths.join(", and then "),
                {{"Cancel", cancel}});
  }

  Banner& notice_;
  std::deque<Export> jobs_;  // the first is under way
  QStringList written_;
  QStringList failures_;
  core::Job job_{post_to(this)};
};

}  // namespace ringside::ui
