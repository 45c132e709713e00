/// A frame as a picture that stands alone: a title, the view, the threads and a sentence.
#pragma once

#include <QSize>
#include <string>

#include "files/disk.hpp"
#include "haproxy/snapshot.hpp"
#include "model/scenario.hpp"
#include "ui/views/view.hpp"

class QPdfWriter;

namespace ringside::ui {

struct Poster {
  const core::Scenario& scenario;
  QSize size;
  const Theme& theme;

  [[nodiscard]] core::Viewport viewport() const;
  void paint(QPainter& painter, const core::Frame& frame) const;

  [[nodiscard]] QImage image(const core::Frame& frame) const;
  /// Gives it pages of the poster's size.
  void lay_out(QPdfWriter& pdf) const;

  /// The ending of the path picks the format. Throws BadInput.
  void save(const std::string& path, const core::Frame& frame) const;
};

/// The ending of the path, in lower case. Throws BadInput unless it is one of these.
QString format_of(const std::string& path, const QStringList& allowed);

/// Gives the picture of a ring file its title and its words.
[[nodiscard]] core::Scenario stand_in_for(const haproxy::Snapshot& file);

}  // namespace ringside::ui
