#pragma once

#include <deque>

#include "model/scenario.hpp"
#include "ui/modes/post.hpp"
#include "ui/panels/banner.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

/// Saves whole runs in the background, one after another, and tells of it in a banner.
class RunExporter final : public QObject {
  Q_OBJECT

 public:
  explicit RunExporter(Banner& notice) : notice_(notice) {}

  void add(const core::Scenario& run, const QString& path);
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

  void start_first();
  void end_first(const QString& failure);
  void show_progress();

  Banner& notice_;
  std::deque<Export> jobs_;  // the first is under way
  QStringList written_;
  QStringList failures_;
  core::Job job_{post_to(this)};
};

}  // namespace ringside::ui
