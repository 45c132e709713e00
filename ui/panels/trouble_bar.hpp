#pragma once

#include <QWidget>
#include <vector>

#include "model/frame.hpp"
#include "ui/document.hpp"
#include "ui/panels/card.hpp"
#include "ui/panels/wrapping_button.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

/// A button for each trouble that the structure declares.
class TroubleBar final : public QWidget {
  Q_OBJECT

 public:
  explicit TroubleBar(Document& document) : document_(document), row_(tight<QHBoxLayout>(this)) {
    connect(&document, &Document::changed, this, [this] { rebuild(); });
    rebuild();
  }

  void press(std::size_t index) { buttons_.at(index)->click(); }
  void show_frame(const core::Frame& frame) {
    const core::Scenario& scenario = document_.scenario();
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
      const core::Trouble& trouble = scenario.structure->troubles[i];
      const bool on_threads = trouble.parameter.empty();
      const core::TroubleState state = frame.troubles.at(i);
      const bool in_force =
          buttons_[i]->isCheckable() &&
          (on_threads ? state != core::TroubleState::off : scenario.value(trouble.parameter) != 0);
      buttons_[i]->setChecked(in_force);
      buttons_[i]->setText(state == core::TroubleState::pending
                               ? "Waiting for one…"
                               : qt(in_force ? trouble.undo_label : trouble.label));
      buttons_[i]->setEnabled(!frame.violation &&
                              (!on_threads || scenario.count_of(trouble.role) > 0));
    }
  }

 Q_SIGNALS:
  /// For a trouble that acts on threads. One that sets a parameter goes through the document.
  void toggled(std::size_t index);

 private:
  void rebuild() {
    const core::Structure& structure = *document_.scenario().structure;
    if (std::exchange(built_for_, &structure) == &structure) return;
    clear(*row_);
    buttons_.clear();
    for (const core::Trouble& trouble : structure.troubles) {
      const std::size_t index = buttons_.size();
      const QString key = QString::number(index + 1);
      QPushButton* made = new WrappingButton(qt(trouble.label));
      made->setToolTip(plain_tooltip(qformat("{} ({})", trouble.help, key)));
      made->setObjectName("trouble");
      made->setAccessibleName(qt(trouble.label));
      made->setCheckable(!trouble.undo_label.empty());
      connect(made, &QPushButton::clicked, this, [this, index] { make(index); });
      made->addAction(qt(trouble.label), QKeySequence(key), made, &QPushButton::click);
      row_->addWidget(made);
      buttons_.push_back(made);
    }
  }

  void make(std::size_t index) {
    const core::Scenario& scenario = document_.scenario();
    const core::Trouble& trouble = scenario.structure->troubles.at(index);
    if (trouble.parameter.empty()) return Q_EMIT toggled(index);
    document_.set_value(*scenario.structure->parameter(trouble.parameter),
                        trouble.new_value(scenario.value(trouble.parameter)));
  }

  Document& document_;
  const core::Structure* built_for_ = nullptr;
  QHBoxLayout* row_;
  std::vector<QPushButton*> buttons_;
};

}  // namespace ringside::ui
