#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// From left to right: the producers, the FIFO, the owner and the listeners.
class NotifyView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const scenario::Frame& frame) const override;
  [[nodiscard]] QString caption(const scenario::Frame& frame) const override;
  [[nodiscard]] scenario::Viewport viewport(QSizeF size) const override;
};

}  // namespace ringside::ui
