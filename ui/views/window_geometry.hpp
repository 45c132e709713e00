#pragma once

#include <QRectF>
#include <algorithm>
#include <cstdint>

namespace ringside::ui {

/// Where a sliding window's entries lie on the screen.
struct WindowGeometry {
  static constexpr double least_pitch = 50;
  static constexpr double most_pitch = 104;
  static constexpr double card_height = 74;

  /// How many cards there is room for.
  [[nodiscard]] static std::uint64_t cards_for(QSizeF size) {
    return static_cast<std::uint64_t>(std::max(1.0, size.width() / least_pitch));
  }

  WindowGeometry(QSizeF size, std::uint64_t slots)
      : cards(std::min(slots, cards_for(size))),
        has_overview(cards < slots),
        pitch(std::min(most_pitch, (size.width() - 6) / static_cast<double>(cards))),
        left((size.width() - pitch * static_cast<double>(cards)) / 2),
        overview(3, 20, size.width() - 6, 24),
        legend(0, size.height() - 18, size.width(), 18) {
    const double above = (has_overview ? 62 : 0) + 72;
    const double needed = above + card_height + 96 + 34 + legend.height();
    cards_top = above + std::max(0.0, size.height() - needed) / 2;
    sizes_top = std::min(cards_top + card_height + 104, legend.top() - 24);
  }

  /// The left edge of the `index`th card in view.
  [[nodiscard]] double edge(double index) const { return left + pitch * index; }
  [[nodiscard]] QRectF card(std::size_t index) const {
    return {edge(static_cast<double>(index)) + 2.5, cards_top, pitch - 5, card_height};
  }

  std::uint64_t cards;
  bool has_overview;
  double pitch;
  double left;
  double cards_top = 0;
  double sizes_top = 0;
  QRectF overview;
  QRectF legend;
};

}  // namespace ringside::ui
