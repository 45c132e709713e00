#pragma once

#include <QButtonGroup>
#include <QMenu>

#include "modes/job/mode_id.hpp"
#include "ui/panels/card.hpp"

namespace ringside::ui {

/// The scenario, a tab for each mode, that mode's controls, and the menu.
class TopBar final : public QWidget {
  Q_OBJECT

 public:
  TopBar();

  /// With no key, the tab stays hidden until it is first selected.
  void add_tab(core::ModeId mode, const QKeySequence& key);
  void select_tab(core::ModeId mode);
  void add_controls(QWidget* controls) { controls_->layout()->addWidget(controls); }
  void show_title(const QString& title, const QString& description);
  [[nodiscard]] QMenu& menu() const { return *menu_; }
  [[nodiscard]] QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void wants_scenario(const QString& name);
  void wants_mode(ringside::core::ModeId mode);

 private:
  bool event(QEvent* event) override;

  void fill_scenarios();
  void place_controls();
  [[nodiscard]] int width_without_controls() const;

  Dropdown* scenarios_ = new Dropdown("Scenario");
  QButtonGroup* tabs_ = new QButtonGroup(this);
  QHBoxLayout* tab_row_ = tight<QHBoxLayout>();
  QHBoxLayout* first_row_ = tight<QHBoxLayout>();
  QHBoxLayout* beside_tabs_ = tight<QHBoxLayout>();
  QHBoxLayout* second_row_ = tight<QHBoxLayout>();
  QWidget* controls_ = new QWidget;
  QMenu* menu_ = new QMenu(this);
};

}  // namespace ringside::ui
