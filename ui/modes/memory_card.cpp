#include "ui/modes/memory_card.hpp"

#include <map>

#include "model/wording.hpp"
#include "ui/panels/order_menu.hpp"

namespace ringside::ui {

MemoryCard::MemoryCard(Document& document) : Card("Memory"), document_(document) {
  body()->addWidget(panel_, 1);
  header()->addWidget(orders_);
  connect(orders_, &QPushButton::clicked, this, [this] { offer_orders(); });
}

void MemoryCard::show_run(const core::StepRun& run, FramePointer frame) {
  run_ = &run;
  const std::size_t more = frame->memory.left_out;
  set_corner(QString("a badge marks the oldest store that its thread may read") +
             (more > 0 ? qformat(" · {} not shown", core::counted(more, "atomic")) : ""));
  panel_->show_frame(std::move(frame));
}

void MemoryCard::offer_orders() {
  const engine::Rules& rules = document_.scenario().rules;
  std::map<engine::Site, QString> met;
  engine::OrderChanges as_written;
  for (const auto& [site, order] : rules.orders) {
    met[site] = "changed";
    as_written[site] = core::knob_at(site)->written;
  }
  for (const engine::Access& access : run_->ordered_accesses())
    met[engine::Site::of(access.where)] = qt(core::step_name(access));
  QMenu& menu = passing_menu(this);
  for (const auto& [site, operation] : met) {
    const core::Knob* knob = core::knob_at(site);
    if (knob == nullptr) continue;
    const QString order = order_text(*knob, knob->order_under(rules));
    add_orders(*menu.addMenu(qformat("{}, in {}\t{}", operation, knob->function, order)), *knob,
               document_);
  }
  if (met.empty()) menu.addAction("Take some steps first")->setEnabled(false);
  menu.addSeparator();
  menu.addAction("Put all back as written", this,
                 [this, as_written] { document_.set_orders(as_written); })
      ->setEnabled(!as_written.empty());
  menu.popup(orders_->mapToGlobal(orders_->rect().bottomLeft()));
}

}  // namespace ringside::ui
