#pragma once

#include <QVariantAnimation>

#include "ui/views/view_card.hpp"

namespace ringside::ui {

/// The picture of memory, with its tooltips. Markers slide to where the last step took them.
class MemoryPanel final : public QWidget {
 public:
  MemoryPanel();

  void show_frame(FramePointer frame);

 private:
  void paintEvent(QPaintEvent* event) override;
  void paint(QPainter& painter, std::vector<Hint>* hints) const;

  FramePointer frame_;
  QVariantAnimation slide_;
};

}  // namespace ringside::ui
