#pragma once

#include <QElapsedTimer>
#include <QListWidget>
#include <QProgressBar>
#include <QTimer>
#include <atomic>
#include <thread>

#include "scenario/search/explore.hpp"
#include "ui/modes/mode.hpp"

namespace ringside::ui {

/// Searches every interleaving, on a thread of its own.
class ExploreMode final : public Mode {
  Q_OBJECT

 public:
  explicit ExploreMode(Document& document);

  [[nodiscard]] scenario::Scenario scenario_to_save() const override;
  [[nodiscard]] FramePointer frame() const override { return frame_; }
  [[nodiscard]] std::string_view outcome() const override {
    return result_ ? name_of(result_->result) : "";
  }

 Q_SIGNALS:
  void wants_steps(const ringside::engine::Schedule& schedule);

 private:
  void reload(Document::Change change) override;

  QWidget* build_verdict();
  void withdraw_verdict();
  void show_progress();
  void show_result(const scenario::Exploration& found);
  void show_run(const scenario::Exploration& found);

  QLabel* verdict_ = plain_label();
  QLabel* detail_ = wrapping_label();
  QLabel* bounds_ = wrapping_label({}, "muted");
  QProgressBar* busy_ = new QProgressBar;
  QListWidget* steps_ = new QListWidget;
  ViewCard* view_ = new ViewCard;
  QPushButton* again_ = nullptr;
  QPushButton* cancel_ = nullptr;
  QPushButton* open_ = nullptr;
  QTimer ticker_;
  QElapsedTimer clock_;

  std::uint64_t search_ = 0;
  std::optional<scenario::Exploration> result_;
  std::optional<scenario::Scenario> failing_run_;
  FramePointer frame_;
  std::atomic<std::uint64_t> executions_{0};
  std::jthread searcher_;
};

}  // namespace ringside::ui
