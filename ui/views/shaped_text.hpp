#pragma once

#include <QFont>
#include <QPainter>
#include <QString>
#include <memory>

namespace ringside::ui {

/// One line of plain text, laid out. That costs more than drawing it, and most lines of a frame
/// were in the frame before, so the window's thread keeps the recent ones.
class ShapedText {
 public:
  ShapedText(const QString& words, int pixels, QFont::Weight weight);

  [[nodiscard]] double width() const;
  /// Cut short with an ellipsis if it is wider than `room`.
  [[nodiscard]] ShapedText within(double room) const;
  /// From the middle of its left end, in the painter's colour.
  void draw(QPainter& painter, QPointF left) const;

 private:
  struct Line;
  std::shared_ptr<Line> line_;
};

}  // namespace ringside::ui
