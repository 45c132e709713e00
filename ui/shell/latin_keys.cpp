#include "ui/shell/latin_keys.hpp"

#include <QAction>
#include <QKeyEvent>
#include <QWindow>
#include <string_view>

namespace ringside::ui {

namespace {

/// By the key codes of X11 and Wayland, which number each row of keys from the left.
std::optional<Qt::Key> us_key_at(quint32 code) {
  using Row = std::pair<quint32, std::string_view>;
  for (const auto& [first, keys] : {Row{24, "QWERTYUIOP"}, {38, "ASDFGHJKL"}, {52, "ZXCVBNM,."}}) {
    if (code - first < keys.size()) return static_cast<Qt::Key>(keys[code - first]);
  }
  return std::nullopt;
}

class LatinKeys final : public QObject {
 public:
  explicit LatinKeys(QWidget& window) : QObject(window.windowHandle()), window_(window) {}

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::KeyPress) return false;
    const auto& press = *static_cast<QKeyEvent*>(event);
    const std::optional<Qt::Key> key = us_key_at(press.nativeScanCode());
    if (!key || press.key() <= Qt::Key_ydiaeresis || press.key() >= Qt::Key_Escape) return false;
    const QWidget* focus = window_.focusWidget();
    const bool is_typing = focus != nullptr && focus->testAttribute(Qt::WA_InputMethodEnabled);
    if (is_typing && !press.modifiers().testFlag(Qt::ControlModifier)) return false;
    const auto modifiers = press.modifiers() & ~Qt::GroupSwitchModifier;
    QAction* action = action_for(QKeyCombination(modifiers, *key));
    if (action != nullptr) action->trigger();
    return action != nullptr;
  }

  [[nodiscard]] QAction* action_for(const QKeySequence& keys) const {
    for (const QWidget* widget : window_.findChildren<QWidget*>() << &window_) {
      if (!widget->isVisible()) continue;
      for (QAction* action : widget->actions()) {
        if (action->shortcuts().contains(keys)) return action;
      }
    }
    return nullptr;
  }

  QWidget& window_;
};

}  // namespace

void accept_keys_of_any_script(QWidget& window) {
  window.winId();  // which makes its handle
  window.windowHandle()->installEventFilter(new LatinKeys(window));
}

}  // namespace ringside::ui
