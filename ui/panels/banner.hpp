#pragma once

#include <QFrame>
#include <cstdint>
#include <functional>
#include <vector>

#include "ui/panels/card.hpp"

namespace ringside::ui {

/// A message across the top, with buttons for what to do about it. Hidden while there is none.
class Banner final : public QFrame {
 public:
  enum class Kind : std::uint8_t { plain, good, bad };
  struct Offer {
    QString label;
    std::function<void()> take;
  };

  Banner();

  /// Does nothing if that is what it says already.
  void say(Kind kind, const QString& text, const std::vector<Offer>& offers = {});
  /// Says it with a button that dismisses it.
  void remark(Kind kind, const QString& text);
  void dismiss();
  [[nodiscard]] QString text() const { return text_->text(); }

 private:
  void paintEvent(QPaintEvent* event) override;

  Kind kind_ = Kind::plain;
  QLabel* text_;
  QHBoxLayout* offers_;
};

}  // namespace ringside::ui
