/// A frame as a picture that stands alone: a title, the view, the threads and a sentence.
#pragma once

#include <QSize>
#include <string>

#include "scenario/scenario.hpp"
#include "ui/views/view.hpp"

class QPdfWriter;

namespace ringside::ui {

struct Poster {
  const scenario::Scenario& scenario;
  QSize size;
  const Theme& theme;

  [[nodiscard]] scenario::Viewport viewport() const;
  void paint(QPainter& painter, const scenario::Frame& frame) const;

  [[nodiscard]] QImage image(const scenario::Frame& frame) const;
  /// Gives it pages of the poster's size.
  void lay_out(QPdfWriter& pdf) const;

  /// The ending of the path picks the format. Throws BadInput.
  void save(const std::string& path, const scenario::Frame& frame) const;
};

}  // namespace ringside::ui
