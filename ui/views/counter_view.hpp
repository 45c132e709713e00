#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// The count, and under it what each thread has read.
class CounterView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override;
  [[nodiscard]] QString caption(const core::Frame& frame) const override;
  [[nodiscard]] core::Viewport viewport(QSizeF size) const override;
};

}  // namespace ringside::ui
