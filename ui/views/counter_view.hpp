#pragma once

#include "ui/views/view.hpp"

namespace ringside::ui {

/// The count, and under it what each thread has read.
class CounterView final : public View {
 public:
  void paint(Canvas& canvas, QSizeF size, const scenario::Frame& frame) const override;
  [[nodiscard]] QString caption(const scenario::Frame& frame) const override;
  [[nodiscard]] scenario::Viewport viewport(QSizeF size) const override;
};

}  // namespace ringside::ui
