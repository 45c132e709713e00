#include "ui/panels/banner.hpp"

#include "ui/views/canvas.hpp"

namespace ringside::ui {

Banner::Banner() : text_(wrapping_label()), offers_(tight<QHBoxLayout>()) {
  setObjectName("banner");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setFocusPolicy(Qt::NoFocus);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(14, 6, 8, 6);
  row->addWidget(text_, 1);
  row->addLayout(offers_);
  hide();
}

void Banner::say(Kind kind, const QString& text, const std::vector<Offer>& offers) {
  if (text == text_->text()) return;
  kind_ = kind;
  text_->setText(text);
  clear(*offers_);
  for (const Offer& offer : offers) {
    QPushButton* made = button(offer.label);
    connect(made, &QPushButton::clicked, this, offer.take);
    offers_->addWidget(made);
  }
  show();
  update();
}

void Banner::remark(Kind kind, const QString& text) {
  say(kind, text, {{"Dismiss", [this] { dismiss(); }}});
}

void Banner::dismiss() {
  text_->clear();
  hide();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  const std::array colours{theme.accent, theme.good, theme.bad};
  const QColor colour = colours.at(static_cast<std::size_t>(kind_));
  QPainter painter(this);
  Canvas(painter, theme)
      .box(QRectF(rect()).adjusted(1, 1, -1, -1), faded(colour, 0.16F), QPen(colour, 1.2), 9);
}

}  // namespace ringside::ui
