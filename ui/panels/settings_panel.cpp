#include "ui/panels/settings_panel.hpp"

#include <QAbstractItemView>
#include <QLineEdit>
#include <QToolButton>
#include <bit>

#include "ui/panels/card.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Parameter;

namespace {

constexpr int control_width = 128;

/// Small numbers go by ones, and large ones by doubling.
std::int64_t nudged(const Parameter& parameter, std::int64_t value, int direction) {
  const bool doubles = parameter.max > 1000 && parameter.max != INT64_MAX &&
                       (value + direction > 16 || (parameter.is_bytes && value + direction > 1));
  if (!doubles) return value == INT64_MAX && direction > 0 ? value : value + direction;
  const auto size = static_cast<std::uint64_t>(value);
  return static_cast<std::int64_t>(direction > 0 ? std::bit_ceil(size + 1)
                                                 : std::bit_floor(size - 1));
}

QString shown(const Parameter& parameter, std::int64_t value) {
  const auto bytes = static_cast<std::uint64_t>(value);
  // With a unit only where that reads back as exactly the same number.
  const bool round = parameter.is_bytes && bytes >= 1024 && std::has_single_bit(bytes);
  return round ? bytes_text(bytes) : QString::number(value);
}

}  // namespace

SettingsPanel::SettingsPanel(Document& document, Shows shows)
    : document_(document), shows_(shows), grid_(tight<QGridLayout>(this, 4)) {
  grid_->setColumnStretch(0, 1);
  grid_->setAlignment(Qt::AlignTop);
  connect(&document, &Document::changed, this, [this] { rebuild(); });
  connect(&document, &Document::refused, this, [this] { refresh(); });
  rebuild();
}

void SettingsPanel::rebuild() {
  const core::Structure& structure = *document_.scenario().structure;
  if (std::exchange(built_for_, &structure) != &structure) {
    clear(*grid_);
    refreshers_.clear();
    rows_ = 0;
    if (shows_ == Shows::the_rest && !structure.flaws.empty())
      add_row("Flaw", "Replaces one step of the library with a wrong one.", flaw_choice());
    for (const Parameter& parameter : structure.parameters) {
      const bool counts_threads = structure.role_counted_by(parameter.name) != nullptr;
      const bool is_fixed = parameter.is_measured && parameter.name != structure.measuring.variant;
      if (shows_ == Shows::measured ? !is_fixed
                                    : counts_threads != (shows_ == Shows::thread_counts))
        continue;
      add_row(qt(parameter.label), qt(parameter.help),
              parameter.choices.empty() ? number_for(parameter) : choice_for(parameter));
    }
    if (shows_ == Shows::the_rest) {
      add_row("Memory",
              "For Step and Explore. Under c++ a load may be stale, and under sc none is.",
              memory_choice());
    }
  }
  refresh();
}

void SettingsPanel::refresh() const {
  for (const auto& refresher : refreshers_) refresher();
}

void SettingsPanel::add_row(const QString& label, const QString& help, QWidget* control) {
  QLabel* name = plain_label(label);
  name->setToolTip(plain_tooltip(help));
  control->setToolTip(plain_tooltip(help));
  control->setFixedWidth(control_width);
  grid_->addWidget(name, rows_, 0);
  grid_->addWidget(control, rows_++, 1);
}

QWidget* SettingsPanel::choice_for(const Parameter& parameter) {
  auto* choice = new Dropdown(qt(parameter.label));
  choice->setObjectName(qt(parameter.name));
  for (const std::string& name : parameter.choices) choice->addItem(qt(name));
  connect(choice, &QComboBox::activated, this,
          [this, &parameter](int index) { document_.set_value(parameter, index); });
  refreshers_.emplace_back([this, choice, &parameter] {
    choice->setCurrentIndex(static_cast<int>(document_.scenario().value(parameter.name)));
  });
  return choice;
}

QWidget* SettingsPanel::number_for(const Parameter& parameter) {
  auto* stepper = new QWidget;
  auto* row = tight<QHBoxLayout>(stepper, 2);
  auto* field = new QLineEdit;
  field->setObjectName(qt(parameter.name));
  field->setAccessibleName(qt(parameter.label));
  field->setAlignment(Qt::AlignCenter);
  const auto show_value = [this, field, &parameter] {
    field->setText(shown(parameter, document_.scenario().value(parameter.name)));
  };
  connect(field, &QLineEdit::editingFinished, this, [this, field, &parameter] {
    if (field->isModified()) document_.set_text(parameter.name, field->text());
  });
  // Enter gives the keyboard back to the window's shortcuts.
  connect(field, &QLineEdit::returnPressed, field, &QWidget::clearFocus);
  refreshers_.emplace_back(show_value);

  for (const int direction : {-1, 1}) {
    auto* nudge = new QToolButton;
    nudge->setObjectName("stepper");
    nudge->setText(direction < 0 ? "−" : "+");
    nudge->setAccessibleName(qt(parameter.label) + (direction < 0 ? ": less" : ": more"));
    nudge->setAutoRepeat(true);
    const auto target = [this, &parameter, direction] {
      const core::Scenario& scenario = document_.scenario();
      return std::clamp(nudged(parameter, scenario.value(parameter.name), direction), parameter.min,
                        scenario.max_of(parameter));
    };
    connect(nudge, &QToolButton::clicked, this,
            [this, &parameter, target] { document_.set_value(parameter, target()); });
    refreshers_.emplace_back([this, nudge, &parameter, target] {
      nudge->setEnabled(target() != document_.scenario().value(parameter.name));
    });
    row->addWidget(nudge);
    if (direction < 0) row->addWidget(field, 1);
  }
  return stepper;
}

QWidget* SettingsPanel::memory_choice() {
  auto* choice = new Dropdown("Memory model");
  choice->setObjectName("memory");
  choice->addItems({"c++", "sc"});
  connect(choice, &QComboBox::activated, this,
          [this, choice] { document_.set_text("memory", choice->currentText()); });
  refreshers_.emplace_back(
      [this, choice] { choice->setCurrentText(qt(document_.scenario().text("memory"))); });
  return choice;
}

QWidget* SettingsPanel::flaw_choice() {
  const core::Structure& structure = *document_.scenario().structure;
  auto* choice = new Dropdown("Flaw");
  choice->setObjectName("flaw");
  choice->addItem("none", "none");
  for (const core::Flaw* flaw : structure.flaws) {
    const std::size_t prefix = flaw->id.starts_with(structure.name) ? structure.name.size() + 1 : 0;
    choice->addItem(qt(flaw->id.substr(prefix)), qt(flaw->id));
    choice->setItemData(choice->count() - 1,
                        plain_tooltip(qt(flaw->wrong_step) + " " + qt(flaw->outcome)),
                        Qt::ToolTipRole);
  }
  choice->view()->setMinimumWidth(220);
  connect(choice, &QComboBox::activated, this,
          [this, choice] { document_.set_text("flaw", choice->currentData().toString()); });
  refreshers_.emplace_back([this, choice] {
    const core::Flaw* flaw = document_.scenario().flaw;
    choice->setCurrentIndex(flaw == nullptr ? 0 : choice->findData(qt(flaw->id)));
  });
  return choice;
}

}  // namespace ringside::ui
