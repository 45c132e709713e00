#include "ui/panels/memory_panel.hpp"

#include "ui/views/memory_picture.hpp"

namespace ringside::ui {

MemoryPanel::MemoryPanel() {
  setObjectName("stores");
  setAccessibleName("Memory");
  setMinimumHeight(40);
  slide_.setStartValue(0.0);
  slide_.setEndValue(1.0);
  slide_.setDuration(350);
  slide_.setEasingCurve(QEasingCurve::OutCubic);
  connect(&slide_, &QVariantAnimation::valueChanged, this, [this] { update(); });
  explain_points(*this, [this](QPoint at) {
    std::vector<Hint> hints;
    QImage nowhere(1, 1, QImage::Format_RGB32);
    QPainter painter(&nowhere);
    paint(painter, &hints);
    const auto found =
        std::ranges::find_if(hints, [at](const Hint& each) { return each.area.contains(at); });
    return found == hints.end() ? QString() : found->text;
  });
}

void MemoryPanel::show_frame(FramePointer frame) {
  frame_ = std::move(frame);
  setAccessibleDescription(memory_in_words(*frame_));
  slide_.stop();
  if (isVisible()) slide_.start();
}

void MemoryPanel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint(painter, nullptr);
}

void MemoryPanel::paint(QPainter& painter, std::vector<Hint>* hints) const {
  if (!frame_) return;
  Canvas canvas(painter, Theme::current(), hints);
  const bool is_sliding = slide_.state() == QAbstractAnimation::Running;
  paint_memory(canvas, rect(), *frame_, is_sliding ? slide_.currentValue().toDouble() : 1);
}

}  // namespace ringside::ui
