#pragma once

#include <QWidget>

#include "files/source_text.hpp"
#include "ui/document.hpp"
#include "ui/panels/card.hpp"
#include "ui/panels/code_pane.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

/// A flaw's wrong step beside the library's right one, and the switch between them.
/// It goes on showing a flaw after that is switched off.
class FlawPanel final : public QWidget {
 public:
  FlawPanel(Document& document, Qt::Orientation orientation) : document_(document) {
    auto* column = tight<QVBoxLayout>(this);
    auto* top = tight<QHBoxLayout>();
    top->addWidget(summary_, 1);
    top->addWidget(switch_, 0, Qt::AlignTop);
    column->addLayout(top);
    column->addWidget(steps_, 1);
    column->addStretch();

    auto* grid = tight<QGridLayout>(steps_);
    const bool beside = orientation == Qt::Horizontal;
    grid->addWidget(wrong_title_, 0, 0);
    grid->addWidget(wrong_, 1, 0);
    grid->addWidget(right_title_, beside ? 0 : 2, beside ? 1 : 0);
    grid->addWidget(right_, beside ? 1 : 3, beside ? 1 : 0);
    for (CodeText* code : {wrong_, right_}) code->setMinimumHeight(40);

    connect(switch_, &QPushButton::clicked, this, [this] {
      document_.set_text("flaw", document_.scenario().flaw == nullptr ? qt(flaw_->id) : "none");
    });
    connect(&document, &Document::changed, this,
            [this](Document::Change change) { refresh(change); });
    refresh(Document::Change::opened);
  }

 private:
  void refresh(Document::Change change) {
    const core::Flaw* in_force = document_.scenario().flaw;
    // A flaw's own scenario is about that flaw, even while it is off.
    if (change == Document::Change::opened)
      flaw_ = document_.scenario().structure->flaw(document_.scenario().name);
    if (in_force != nullptr) flaw_ = in_force;
    steps_->setVisible(flaw_ != nullptr);
    switch_->setVisible(flaw_ != nullptr);
    if (flaw_ == nullptr) {
      return summary_->setText(document_.scenario().structure->flaws.empty()
                                   ? "This structure has no flaws to switch on."
                                   : "No flaw is on. Choose one in the settings to see its wrong "
                                     "step beside the right one.");
    }
    summary_->setText(qt(flaw_->wrong_step) + " " + qt(flaw_->outcome));
    switch_->setText(in_force != nullptr ? "Switch the flaw off" : "Switch the flaw on");
    wrong_title_->setText(in_force != nullptr ? "Wrong, and running" : "Wrong");
    right_title_->setText(in_force != nullptr ? "Right" : "Right, and running");
    wrong_->set_code(qt(wrong_code(*flaw_)).trimmed());
    right_->set_code(qt(right_code(*flaw_)).trimmed());
  }

  Document& document_;
  const core::Flaw* flaw_ = nullptr;
  QLabel* summary_ = wrapping_label();
  QPushButton* switch_ = button("Switch the flaw on");
  QLabel* wrong_title_ = plain_label({}, "error");
  QLabel* right_title_ = plain_label({}, "muted");
  CodeText* wrong_ = new CodeText("The wrong step");
  CodeText* right_ = new CodeText("The right step");
  QWidget* steps_ = new QWidget;
};

}  // namespace ringside::ui
