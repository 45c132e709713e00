#pragma once

#include <QWidget>

#include "model/frame.hpp"

namespace ringside::ui {

/// The last step in a sentence, above its line of source.
class StepCaption final : public QWidget {
 public:
  StepCaption();

  /// `otherwise` is said if the frame has no last step.
  void show_frame(const core::Frame& frame, const QString& otherwise);
  /// Such as "ring.hpp:142".
  [[nodiscard]] QString source() const;

 private:
  void paintEvent(QPaintEvent* event) override;

  QString sentence_;
  std::source_location where_;
};

}  // namespace ringside::ui
