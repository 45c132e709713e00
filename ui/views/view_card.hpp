#pragma once

#include <memory>

#include "course/lesson.hpp"
#include "ui/panels/card.hpp"
#include "ui/views/view.hpp"

namespace ringside::ui {

using FramePointer = std::shared_ptr<const core::Frame>;

/// Shows frames through a View, with its tooltips, and passes it clicks and scrolling.
class ViewSurface final : public QWidget {
  Q_OBJECT

 public:
  ViewSurface();

  void set_structure(const core::Structure& structure);
  void show_frame(FramePointer frame);
  [[nodiscard]] core::Viewport viewport() const;
  [[nodiscard]] QString caption() const;
  /// What the part of the picture at this point is.
  [[nodiscard]] QString hint_at(QPoint point) const;

  [[nodiscard]] std::vector<Hint> parts_at(const core::Pointer& pointer) const;
  void turn_to(std::uint64_t first) { view_->turn_to(first); }
  /// Rings those parts, from now on.
  void point_at(const core::Pointer& pointer);

 Q_SIGNALS:
  void viewport_changed();

 private:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

  void paint(QPainter& painter, std::vector<Hint>* hints) const;
  void scroll_by(int notches);
  [[nodiscard]] double zoom() const { return view_ ? view_->zoom_for(size()) : 1; }

  std::unique_ptr<View> view_;
  FramePointer frame_;
  core::Pointer pointed_at_;
};

/// A surface in a card, under the structure's name and its caption.
class ViewCard final : public Card {
 public:
  ViewCard();

  void set_structure(const core::Structure& structure);
  void show_frame(FramePointer frame);

  ViewSurface* const surface;
};

}  // namespace ringside::ui
