#include "ui/panels/wrapping_button.hpp"

#include <QStyleOptionButton>
#include <QStylePainter>

#include "ui/theme/theme.hpp"

namespace ringside::ui {

namespace {

constexpr int side_margin = 6;
constexpr int least_width = 60;
constexpr int most_width = 460;
constexpr int wrapped = int{Qt::AlignCenter} | Qt::TextWordWrap | Qt::TextHideMnemonic;

}  // namespace

WrappingButton::WrappingButton(const QString& text) : QPushButton(text) {
  setFocusPolicy(Qt::TabFocus);
  QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred, QSizePolicy::PushButton);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
}

// Capped, so that long texts share a row evenly.
QSize WrappingButton::sizeHint() const {
  return QPushButton::sizeHint().boundedTo({most_width, QWIDGETSIZE_MAX});
}

QSize WrappingButton::minimumSizeHint() const {
  return {std::min(least_width, sizeHint().width()), sizeHint().height()};
}

int WrappingButton::heightForWidth(int width) const {
  const QRect room(0, 0, width - 2 * side_margin, 0);
  const int extra =
      fontMetrics().boundingRect(room, wrapped, text()).height() - fontMetrics().height();
  return sizeHint().height() + std::max(0, extra);
}

void WrappingButton::paintEvent(QPaintEvent* /*event*/) {
  QStylePainter painter(this);
  QStyleOptionButton option;
  initStyleOption(&option);
  painter.drawControl(QStyle::CE_PushButtonBevel, option);
  const Theme& theme = Theme::current();
  painter.setPen(!isEnabled() ? theme.muted : isChecked() ? theme.window : theme.text);
  painter.drawText(rect().adjusted(side_margin, 0, -side_margin, 0), wrapped, text());
}

}  // namespace ringside::ui
