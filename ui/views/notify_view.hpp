#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// From left to right: the producers, the FIFO, the owner and the listeners.
class NotifyView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override;
  [[nodiscard]] QString caption(const core::Frame& frame) const override;
  [[nodiscard]] core::Viewport viewport(QSizeF size) const override;
};

}  // namespace ringside::ui
