#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// A card for each entry in view, with an overview of them all if there are more.
class WindowView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override;
  [[nodiscard]] QString caption(const core::Frame& frame) const override;
  [[nodiscard]] core::Viewport viewport(QSizeF size) const override;
  void scroll(int notches, const core::Frame& frame) override;
  void click(QPointF point, QSizeF size, const core::Frame& frame) override;
};

}  // namespace ringside::ui
