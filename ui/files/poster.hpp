/// A frame as a picture that stands alone: a title, the view, the threads and a sentence.
#pragma once

#include <QSize>
#include <functional>
#include <string>

#include "scenario/scenario.hpp"
#include "ui/views/view.hpp"

namespace ringside::ui {

struct Poster {
  const scenario::Scenario& scenario;
  QSize size;
  const Theme& theme;

  [[nodiscard]] scenario::Viewport viewport() const;
  void paint(QPainter& painter, const scenario::Frame& frame) const;

  /// Throws BadInput unless the path ends in a format that save() can write.
  static void check_format(const std::string& path);
  /// The ending of the path picks the format. Throws BadInput.
  void save(const std::string& path, const scenario::Frame& frame) const;
};

}  // namespace ringside::ui
