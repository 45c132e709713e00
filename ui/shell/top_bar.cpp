#include "ui/shell/top_bar.hpp"

#include <QAbstractItemView>
#include <QEvent>
#include <QToolButton>

#include "files/catalog.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

TopBar::TopBar() {
  scenarios_->setObjectName("scenarios");
  scenarios_->setMinimumWidth(150);
  scenarios_->setMaximumWidth(220);  // or a long title would squeeze the tabs
  scenarios_->view()->setMinimumWidth(470);
  fill_scenarios();
  connect(scenarios_, &QComboBox::activated, this, [this] {
    const QString name = scenarios_->currentData().toString();
    scenarios_->setCurrentIndex(-1);
    if (!name.isEmpty()) Q_EMIT wants_scenario(name);
  });
  auto* more = new QToolButton;
  more->setText("Menu");
  more->setShortcut(Qt::Key_F10);
  more->setPopupMode(QToolButton::InstantPopup);
  more->setMenu(menu_);

  auto* rows = tight<QVBoxLayout>(this);
  rows->setSizeConstraint(QLayout::SetNoConstraint);
  auto* bar = first_row_;
  rows->addLayout(first_row_);
  rows->addLayout(second_row_);
  bar->addWidget(plain_label("Ringside", "brand"));
  bar->addWidget(scenarios_);
  bar->addSpacing(4);
  bar->addLayout(tab_row_);
  bar->addSpacing(14);
  bar->addLayout(beside_tabs_);
  bar->addStretch();
  bar->addWidget(more);
  controls_->setLayout(tight<QHBoxLayout>());
  beside_tabs_->addWidget(controls_);
}

int TopBar::width_without_controls() const {
  int width = 0;
  for (int i = 0; i < first_row_->count(); ++i) {
    const QLayoutItem* item = first_row_->itemAt(i);
    if (item != beside_tabs_)
      width += item->minimumSize().width() + (item->isEmpty() ? 0 : first_row_->spacing());
  }
  return width;
}

QSize TopBar::minimumSizeHint() const {
  return {std::max(width_without_controls(), controls_->minimumSizeHint().width()),
          layout()->minimumSize().height()};
}

bool TopBar::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) place_controls();
  return QWidget::event(event);
}

/// They go under the tabs where there is no room beside them.
void TopBar::place_controls() {
  const bool is_beside = beside_tabs_->count() > 0;
  if (is_beside == (width_without_controls() + controls_->minimumSizeHint().width() <= width()))
    return;
  (is_beside ? beside_tabs_ : second_row_)->removeWidget(controls_);
  is_beside ? second_row_->addWidget(controls_, 0, Qt::AlignLeft)
            : beside_tabs_->addWidget(controls_);
  updateGeometry();
}

void TopBar::add_tab(core::ModeId mode, const QKeySequence& key) {
  QPushButton* tab = button(qt(name_of(mode)), key.toString(QKeySequence::NativeText));
  tab->setCheckable(true);
  tabs_->addButton(tab, std::to_underlying(mode));
  tab_row_->addWidget(tab);
  tab->setVisible(!key.isEmpty());
  connect(tab, &QPushButton::clicked, this, [this, mode] { Q_EMIT wants_mode(mode); });
}

void TopBar::select_tab(core::ModeId mode) {
  QAbstractButton* tab = tabs_->button(std::to_underlying(mode));
  tab->show();
  tab->setChecked(true);
}

void TopBar::show_title(const QString& title, const QString& description) {
  scenarios_->setPlaceholderText(title);
  scenarios_->setCurrentIndex(-1);
  scenarios_->setToolTip(plain_tooltip(title + "\n" + description));
}

void TopBar::fill_scenarios() {
  const core::Structure* group = nullptr;
  for (const std::string& name : core::built_in_names()) {
    const core::Scenario each = core::load_scenario(name);
    if (each.flaw != nullptr && std::exchange(group, each.structure) != each.structure)
      scenarios_->insertSeparator(scenarios_->count());
    scenarios_->addItem(each.flaw == nullptr ? qt(each.title) : qt(name) + ": " + qt(each.title),
                        qt(name));
  }
}

}  // namespace ringside::ui
