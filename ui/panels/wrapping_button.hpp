#pragma once

#include <QPushButton>
#include <QStyleOptionButton>
#include <QStylePainter>

#include "ui/theme/theme.hpp"

namespace ringside::ui {

/// A button whose text takes more lines when it has too little room for one.
class WrappingButton final : public QPushButton {
 public:
  explicit WrappingButton(const QString& text) : QPushButton(text) {
    setFocusPolicy(Qt::TabFocus);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred, QSizePolicy::PushButton);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
  }

  // Capped, so that long texts share a row evenly.
  [[nodiscard]] QSize sizeHint() const override {
    return QPushButton::sizeHint().boundedTo({most_width, QWIDGETSIZE_MAX});
  }

  [[nodiscard]] QSize minimumSizeHint() const override {
    return {std::min(least_width, sizeHint().width()), sizeHint().height()};
  }

  [[nodiscard]] int heightForWidth(int width) const override {
    const QRect room(0, 0, width - 2 * side_margin, 0);
    const int extra =
        fontMetrics().boundingRect(room, wrapped, text()).height() - fontMetrics().height();
    return sizeHint().height() + std::max(0, extra);
  }

 private:
  static constexpr int side_margin = 6;
  static constexpr int least_width = 60;
  static constexpr int most_width = 460;
  static constexpr int wrapped = int{Qt::AlignCenter} | Qt::TextWordWrap | Qt::TextHideMnemonic;

  void paintEvent(QPaintEvent* /*event*/) override {
    QStylePainter painter(this);
    QStyleOptionButton option;
    initStyleOption(&option);
    painter.drawControl(QStyle::CE_PushButtonBevel, option);
    const Theme& theme = Theme::current();
    painter.setPen(!isEnabled() ? theme.muted : isChecked() ? theme.window : theme.text);
    painter.drawText(rect().adjusted(side_margin, 0, -side_margin, 0), wrapped, text());
  }
};

}  // namespace ringside::ui
