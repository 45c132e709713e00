#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// The ring on the left; on the right the window, and under it the queue and the leader.
class LogView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const scenario::Frame& frame) const override;
  [[nodiscard]] QString caption(const scenario::Frame& frame) const override;
  [[nodiscard]] scenario::Viewport viewport(QSizeF size) const override;
};

}  // namespace ringside::ui
