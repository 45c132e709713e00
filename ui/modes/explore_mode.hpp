#pragma once

#include <QElapsedTimer>
#include <QListWidget>
#include <QProgressBar>
#include <QTimer>

#include "modes/explore/order_study.hpp"
#include "modes/step/play_out.hpp"
#include "ui/modes/mode.hpp"

namespace ringside::ui {

/// Searches every execution, on threads of its own.
class ExploreMode final : public Mode {
  Q_OBJECT

 public:
  explicit ExploreMode(Document& document);

  [[nodiscard]] core::Scenario scenario_to_save() const override;
  [[nodiscard]] FramePointer frame() const override { return frame_; }
  [[nodiscard]] core::ModeOutcome outcome() const override;

 Q_SIGNALS:
  void wants_steps(const ringside::engine::Schedule& schedule);

 private:
  void reload(Document::Change change) override;

  QWidget* build_verdict();
  void withdraw_verdict();
  void show_progress();
  void show_result(const core::Findings& found);
  void show_run(const core::Findings& found);
  void study_orders();
  void show_study(const core::OrderStudy& study);

  QLabel* verdict_ = plain_label();
  QLabel* detail_ = wrapping_label();
  QLabel* bounds_ = wrapping_label({}, "muted");
  QProgressBar* busy_ = new QProgressBar;
  QListWidget* steps_ = new QListWidget;
  ViewCard* view_ = new ViewCard;

  QPushButton* cancel_ = nullptr;
  QPushButton* open_ = nullptr;
  QPushButton* orders_ = nullptr;
  QTimer ticker_;
  QElapsedTimer clock_;

  std::optional<core::Findings> result_;
  FramePointer frame_;
  std::shared_ptr<engine::SearchProgress> progress_;
  std::vector<engine::OrderChanges> offers_;  // one for each row, while the list has orders
  Job searcher_{post_to(this)};
};

}  // namespace ringside::ui
