#include "ui/views/view.hpp"

#include <algorithm>

#include "ui/views/all.hpp"

namespace ringside::ui {

std::unique_ptr<View> make_view(const core::Structure& structure) {
  static const ViewMakers makers = view_makers();
  return makers.at(structure.name)();
}

double View::zoom_for(QSizeF size) const {
  const double fit = std::min(size.width() / 640, size.height() / 380);
  // A little below that size it is laid out more tightly, and only then made smaller.
  return std::max(
      0.05, fit >= 1 ? fit : std::min({1.0, size.width() / least_width(), size.height() / 320}));
}

}  // namespace ringside::ui
