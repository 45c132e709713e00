#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// On the left the window, and under it the queue and the leader; on the right the ring.
class LogView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override;
  [[nodiscard]] QString caption(const core::Frame& frame) const override;
  [[nodiscard]] core::Viewport viewport(QSizeF size) const override;

 private:
  [[nodiscard]] double least_width() const override { return 620; }
};

}  // namespace ringside::ui
