#pragma once

#include <QTabWidget>
#include <QTimer>
#include <memory>

#include "modes/step/step_run.hpp"
#include "ui/modes/memory_card.hpp"
#include "ui/modes/mode.hpp"
#include "ui/modes/step_spans.hpp"
#include "ui/panels/code_pane.hpp"
#include "ui/panels/event_list.hpp"
#include "ui/panels/step_caption.hpp"
#include "ui/panels/thread_list.hpp"

namespace ringside::ui {

/// The user is the scheduler.
class StepMode final : public Mode {
  Q_OBJECT

 public:
  explicit StepMode(Document& document);

  [[nodiscard]] core::Scenario scenario_to_save() const override { return run_->saved(); }
  [[nodiscard]] FramePointer frame() const override { return frame_; }
  [[nodiscard]] const core::StepRun& run() const { return *run_; }

  /// The whole of the present branch, if the user has taken steps since the run was last saved.
  [[nodiscard]] std::optional<core::Scenario> unsaved_run() const;
  void mark_saved() override { steps_saved_ = run_ ? run_->steps_in_all() : 0; }

  /// Takes a schedule as a new branch, and goes to its end. The mode must be active.
  void follow(const engine::Schedule& schedule);

  void turn(bool forward) override { (forward ? forward_.front() : back_)->click(); }
  void obey(const core::Move& move) override;

 private:
  [[nodiscard]] bool has_subtitle() const override { return true; }
  void reload(Document::Change change) override;
  void suspend() override { stop_playing(); }

  void search_for_saved_run();
  void build_controls();
  QWidget* build_timeline();
  /// Does something to the run at the user's word, and shows the result.
  void act(const std::function<void(core::StepRun&)>& action);
  void play(QPushButton* pressed);
  void stop_playing();
  void refresh();
  void offer_ways(int row);
  void show_memory(bool shown);
  void show_legend();
  void show_code();
  void show_branches();
  void show_verdict();
  [[nodiscard]] core::Choice selected_thread() const;

  ViewCard* view_ = new ViewCard;
  QTabWidget* left_tabs_ = new QTabWidget;
  ThreadList* threads_ = new ThreadList(ThreadList::Button::step);
  StepCaption* caption_ = new StepCaption;
  Card* caption_card_ = new Card("What just happened", caption_);
  CodePane* code_ = new CodePane(&document_);
  MemoryCard* memory_ = new MemoryCard(document_);
  Ticker* file_ = new Ticker(Qt::AlignLeft);
  EventList* events_ = new EventList;
  Timeline* timeline_;
  Card* timeline_card_ = nullptr;
  Dropdown* branches_ = new Dropdown("Branch");
  QPushButton* back_ = nullptr;
  QPushButton* play_on_ = nullptr;
  QPushButton* play_at_random_ = nullptr;
  QPushButton* shows_memory_ = nullptr;
  std::vector<QPushButton*> forward_;
  QTimer player_;

  std::unique_ptr<core::StepRun> run_;
  std::size_t steps_saved_ = 0;      // of all branches together
  bool has_offered_memory_ = false;  // It opens by itself once for each scenario.
  StepColumns columns_;
  StepColumns::Marks marks_;
  FramePointer frame_;
  std::vector<core::Move> later_moves_;  // that wait for the search
  Job searcher_{post_to(this)};
};

}  // namespace ringside::ui
