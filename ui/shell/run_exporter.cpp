#include "ui/shell/run_exporter.hpp"

#include <QFile>

#include "engine/live/start_thread.hpp"
#include "ui/files/film.hpp"

namespace ringside::ui {

void RunExporter::start(const scenario::Scenario& run, const QString& path) {
  constexpr QSize size(1280, 720);
  const auto save = [=, this, &theme = Theme::current()](const std::stop_token& stop) {
    try {
      save_film({run, size, theme}, QFile::encodeName(path).toStdString(), {}, stop);
      if (!stop.stop_requested()) tell(Banner::Kind::good, "Exported " + path);
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) tell(Banner::Kind::bad, error.what());
    }
  };
  const auto cancel = [this] {
    thread_.request_stop();
    notice_.dismiss();
  };
  notice_.say(Banner::Kind::plain, "Exporting " + path, {{"Cancel", cancel}});
  try {
    thread_ = engine::start_thread(save);
  } catch (const engine::NoThread& error) {
    tell(Banner::Kind::bad, error.what());
  }
}

/// From any thread.
void RunExporter::tell(Banner::Kind kind, const QString& text) {
  QMetaObject::invokeMethod(this, [=, this] { notice_.remark(kind, text); });
}

}  // namespace ringside::ui
