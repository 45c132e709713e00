#include "ui/views/view.hpp"

#include <algorithm>
#include <map>

#include "ui/views/counter_view.hpp"
#include "ui/views/log_view.hpp"
#include "ui/views/notify_view.hpp"
#include "ui/views/ring_view.hpp"
#include "ui/views/window_view.hpp"

namespace ringside::ui {

std::unique_ptr<View> make_view(const scenario::Structure& structure) {
  static const std::map<std::string_view, std::function<std::unique_ptr<View>()>> makers{
      {"ring", std::make_unique<RingView>},       {"window", std::make_unique<WindowView>},
      {"notify", std::make_unique<NotifyView>},   {"log", std::make_unique<LogView>},
      {"counter", std::make_unique<CounterView>},
  };
  return makers.at(structure.name)();
}

double View::zoom_for(QSizeF size) const {
  const double fit = std::min(size.width() / 640, size.height() / 380);
  // A little below that size it is laid out more tightly, and only then made smaller.
  return std::max(
      0.05, fit >= 1 ? fit : std::min({1.0, size.width() / least_width(), size.height() / 320}));
}

}  // namespace ringside::ui
