#include "ui/shell/top_bar.hpp"

#include <QAbstractItemView>
#include <QToolButton>

#include "scenario/catalog.hpp"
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

  auto* bar = tight<QHBoxLayout>(this);
  bar->addWidget(plain_label("Ringside", "brand"));
  bar->addWidget(scenarios_);
  bar->addSpacing(4);
  bar->addLayout(tab_row_);
  bar->addSpacing(14);
  bar->addLayout(controls_);
  bar->addStretch();
  bar->addWidget(more);
}

void TopBar::add_tab(const QString& name, const QKeySequence& key) {
  QPushButton* tab = button(name, key.toString(QKeySequence::NativeText));
  tab->setCheckable(true);
  tab->setMinimumWidth(54);
  tabs_->addButton(tab);
  tab_row_->addWidget(tab);
  tab->setVisible(!key.isEmpty());
  connect(tab, &QPushButton::clicked, this, [this, name] { Q_EMIT wants_mode(name); });
}

void TopBar::select_tab(const QString& name) {
  for (QAbstractButton* tab : tabs_->buttons()) {
    if (tab->text() != name) continue;
    tab->show();
    tab->setChecked(true);
  }
}

void TopBar::show_title(const QString& title, const QString& description) {
  scenarios_->setPlaceholderText(title);
  scenarios_->setCurrentIndex(-1);
  scenarios_->setToolTip(plain_tooltip(title + "\n" + description));
}

void TopBar::fill_scenarios() {
  const scenario::Structure* group = nullptr;
  for (const std::string& name : scenario::built_in_names()) {
    const scenario::Scenario each = scenario::load_scenario(name);
    if (each.flaw != nullptr && std::exchange(group, each.structure) != each.structure) {
      scenarios_->insertSeparator(scenarios_->count());
    }
    scenarios_->addItem(each.flaw == nullptr ? qt(each.title) : qt(name) + ": " + qt(each.title),
                        qt(name));
  }
}

}  // namespace ringside::ui
