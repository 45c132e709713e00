#include "ui/modes/sweep_form.hpp"

#include "files/catalog.hpp"
#include "model/bad_input.hpp"
#include "structures/registry.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Parameter;

namespace {

QString usual_values(const core::Structure& structure, const Parameter& parameter) {
  if (structure.role_counted_by(parameter.name) != nullptr ||
      parameter.max <= core::limits::threads_in_role)
    return "1, 2, 4";
  return "64, 1024, 16384";
}

}  // namespace

SweepForm::SweepForm(Document& document) : document_(document), column_(tight<QVBoxLayout>(this)) {
  connect(&document, &Document::changed, this, [this] { rebuild(); });
  rebuild();
}

void SweepForm::rebuild() {
  const core::Structure& structure = *document_.scenario().structure;
  if (std::exchange(built_for_, &structure) == &structure) return;
  clear(*column_);
  variants_.clear();

  auto* structures = new Dropdown("Structure");
  for (const core::Structure& each : core::structures())
    structures->addItem(qt(each.title), qt(each.name));
  structures->setCurrentIndex(structures->findData(qt(structure.name)));
  connect(structures, &QComboBox::activated, this, [this, structures] {
    const QString name = structures->currentData().toString();
    structures->setCurrentIndex(structures->findData(qt(built_for_->name)));
    Q_EMIT document_.wants_open(name);
  });
  column_->addWidget(structures);

  const Parameter& variant = *structure.parameter(structure.measuring.variant);
  column_->addWidget(plain_label("Compare by " + qt(variant.label).toLower(), "muted"));
  auto* row = tight<QHBoxLayout>();
  for (const std::string& choice : variant.choices) {
    row->addWidget(variants_.emplace_back(new QCheckBox(qt(choice))));
    variants_.back()->setChecked(true);
  }
  column_->addLayout(row);
  axes_ = {add_axis("Sweep", false), add_axis("And for each of", true)};

  QStringList settings;
  for (const std::string& setting : structure.measuring.roomy) settings << qt(setting);
  roomy_ = new QCheckBox("Use sizes fit for speed");
  roomy_->setChecked(true);
  column_->addSpacing(4);
  column_->addWidget(roomy_);
  QLabel* note = wrapping_label(
      "That is " + settings.join(", ") + ", whatever is set below. A sweep overrides both.",
      "muted");
  column_->addWidget(note);
  roomy_->setVisible(!settings.isEmpty());
  note->setVisible(!settings.isEmpty());
  column_->addStretch();
}

SweepForm::AxisControls SweepForm::add_axis(const QString& title, bool optional) {
  const core::Structure& structure = *built_for_;
  const AxisControls axis{new Dropdown(title), new QLineEdit};
  axis.values->setAccessibleName(title + ": values");
  if (optional) axis.parameter->addItem("nothing else");
  // Thread counts are declared first.
  for (const Parameter& parameter : structure.parameters) {
    if (parameter.is_measured && parameter.choices.empty())
      axis.parameter->addItem(qt(parameter.label), qt(parameter.name));
  }
  const auto suggest = [axis, &structure] {
    const Parameter* parameter =
        structure.parameter(axis.parameter->currentData().toString().toStdString());
    axis.values->setEnabled(parameter != nullptr);
    axis.values->setText(parameter != nullptr ? usual_values(structure, *parameter) : "");
  };
  connect(axis.parameter, &QComboBox::currentIndexChanged, this, suggest);
  connect(axis.values, &QLineEdit::returnPressed, this, &SweepForm::wants_start);
  suggest();
  column_->addWidget(plain_label(title, "muted"));
  auto* row = tight<QHBoxLayout>();
  row->addWidget(axis.parameter, 1);
  row->addWidget(axis.values, 1);
  column_->addLayout(row);
  return axis;
}

core::Sweep SweepForm::sweep() const {
  const core::Structure& structure = *built_for_;
  core::Scenario base = document_.scenario();
  if (base.has_scripts()) base = core::load_scenario(std::string(structure.name));
  base.flaw = nullptr;
  if (roomy_->isChecked()) apply_overrides(base, structure.measuring.roomy);

  std::vector<core::Axis> axes{{std::string(structure.measuring.variant), {}}};
  for (const QCheckBox* variant : variants_) {
    if (variant->isChecked()) axes.front().values.push_back(variant->text().toStdString());
  }
  if (axes.front().values.empty()) throw core::BadInput("", "tick at least one variant to measure");
  for (const AxisControls& axis : {axes_[1], axes_[0]}) {
    const QString name = axis.parameter->currentData().toString();
    if (!name.isEmpty())
      axes.push_back(core::Axis::parse((name + "=" + axis.values->text()).toStdString()));
  }
  return {base, axes, {}};
}

}  // namespace ringside::ui
