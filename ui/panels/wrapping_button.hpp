#pragma once

#include <QPushButton>

namespace ringside::ui {

/// A button whose text takes more lines when it has too little room for one.
class WrappingButton final : public QPushButton {
 public:
  explicit WrappingButton(const QString& text);

  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override;
  [[nodiscard]] int heightForWidth(int width) const override;

 private:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace ringside::ui
