#pragma once

#include <QCheckBox>
#include <QLineEdit>
#include <array>

#include "modes/measure/sweep.hpp"
#include "ui/document.hpp"
#include "ui/panels/card.hpp"

namespace ringside::ui {

/// What to measure: the variants to compare, and one or two parameters to sweep.
class SweepForm final : public QWidget {
  Q_OBJECT

 public:
  explicit SweepForm(Document& document);

  /// Its last axis is the one along the chart. Throws BadInput.
  [[nodiscard]] core::Sweep sweep() const;

 Q_SIGNALS:
  void wants_start();

 private:
  struct AxisControls {
    Dropdown* parameter;
    QLineEdit* values;
  };

  void rebuild();
  AxisControls add_axis(const QString& title, bool optional);

  Document& document_;
  const core::Structure* built_for_ = nullptr;
  QVBoxLayout* column_;
  std::vector<QCheckBox*> variants_;
  std::array<AxisControls, 2> axes_{};
  QCheckBox* roomy_ = nullptr;
};

}  // namespace ringside::ui
