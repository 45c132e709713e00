#pragma once

#include <QMenu>

#include "files/knobs.hpp"
#include "ui/document.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

/// Such as "release", or "off" for a fence that does nothing.
[[nodiscard]] inline QString order_text(const core::Knob& knob, engine::Order order) {
  const bool is_off = knob.action == engine::Action::fence && order == engine::Order::relaxed;
  return is_off ? "off" : qt(engine::name_of(order));
}

/// Fills a menu with the orders that a knob can have. Choosing one changes the document.
inline void add_orders(QMenu& menu, const core::Knob& knob, Document& document) {
  for (const engine::Order order : engine::orders_for(knob.action)) {
    QAction* choice = menu.addAction(
        order_text(knob, order) + (order == knob.written ? " (as written)" : ""), &document,
        [&knob, &document, order] { document.set_orders({{knob.site, order}}); });
    choice->setCheckable(true);
    choice->setChecked(order == knob.order_under(document.scenario().rules));
  }
}

/// An empty menu that goes when it is closed.
[[nodiscard]] inline QMenu& passing_menu(QWidget* parent) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  return *menu;
}

}  // namespace ringside::ui
