#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QPalette>
#include <QString>
#include <array>

namespace ringside::ui {

/// Every colour that the program draws with.
struct Theme {
  bool is_dark;
  QColor window, card, inset, control, line;
  QColor text, muted, accent, good, bad, changed;
  QColor payload, length, count, locked, on_fill;
  /// After Okabe and Ito, so that they differ for colour-blind viewers too.
  std::array<QColor, 8> threads;

  [[nodiscard]] QColor thread(int colour) const {
    return threads.at(static_cast<std::size_t>(colour) % threads.size());
  }
  /// Black or white, whichever can be read on `fill`.
  [[nodiscard]] static QColor ink_on(const QColor& fill);

  [[nodiscard]] static const Theme& dark();
  [[nodiscard]] static const Theme& light();
  /// The one that apply() last gave the application.
  [[nodiscard]] static const Theme& current();
  void apply() const;
};

[[nodiscard]] QFont text_font(int pixels, QFont::Weight weight = QFont::Normal);
[[nodiscard]] QFont code_font(int pixels);
[[nodiscard]] QIcon program_icon();
[[nodiscard]] QColor faded(QColor colour, float opacity);

}  // namespace ringside::ui
