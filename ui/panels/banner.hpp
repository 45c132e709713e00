#pragma once

#include <QFrame>
#include <cstdint>
#include <functional>
#include <vector>

#include "ui/panels/card.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

/// A message across the top, with buttons for what to do about it. Hidden while there is none.
class Banner final : public QFrame {
 public:
  enum class Kind : std::uint8_t { plain, good, bad };
  struct Offer {
    QString label;
    std::function<void()> take;
  };

  Banner() {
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

  /// Does nothing if that is what it says already.
  void say(Kind kind, const QString& text, const std::vector<Offer>& offers = {}) {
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

  /// Says it with a button that dismisses it.
  void remark(Kind kind, const QString& text) {
    say(kind, text, {{"Dismiss", [this] { dismiss(); }}});
  }

  void dismiss() {
    text_->clear();
    hide();
  }

  [[nodiscard]] QString text() const { return text_->text(); }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = Theme::current();
    const std::array colours{theme.accent, theme.good, theme.bad};
    const QColor colour = colours.at(static_cast<std::size_t>(kind_));
    QPainter painter(this);
    Canvas(painter, theme)
        .box(QRectF(rect()).adjusted(1, 1, -1, -1), faded(colour, 0.16F), QPen(colour, 1.2), 9);
  }

  Kind kind_ = Kind::plain;
  QLabel* text_ = wrapping_label();
  QHBoxLayout* offers_ = tight<QHBoxLayout>();
};

}  // namespace ringside::ui
