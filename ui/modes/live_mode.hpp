#pragma once

#include <QSlider>
#include <QSpinBox>

#include "modes/live/live_session.hpp"
#include "ui/charts/chart.hpp"
#include "ui/modes/live_history.hpp"
#include "ui/modes/mode.hpp"
#include "ui/panels/event_list.hpp"
#include "ui/panels/step_caption.hpp"
#include "ui/panels/thread_list.hpp"
#include "ui/panels/trouble_bar.hpp"

namespace ringside::ui {

/// The time that a step takes at each position of the speed control. The last is flat out.
inline constexpr int fastest_speed = 40;
inline constexpr int usual_speed = 8;
[[nodiscard]] std::chrono::nanoseconds step_time_at(int speed);
[[nodiscard]] int speed_for(int steps_per_second);

/// The scenario on real threads.
class LiveMode final : public Mode {
  Q_OBJECT

 public:
  explicit LiveMode(Document& document);

  [[nodiscard]] FramePointer frame() const override { return frame_; }
  [[nodiscard]] QSlider& speed() const { return *speed_; }

  void turn(bool forward) override { forward ? step() : set_paused(!paused_); }
  void obey(const core::Move& move) override;

 private:
  [[nodiscard]] bool has_subtitle() const override { return true; }
  void reload(Document::Change change) override;
  void resume() override { send_pace(); }
  void suspend() override { send_pace(); }
  void receive(const Job::Result<FramePointer>& frame);

  void build_controls();
  QWidget* build_threads();
  void set_paused(bool paused);
  [[nodiscard]] core::Pace pace() const;
  void send_pace();
  void step();
  void toggle_frozen(const core::ThreadView& thread);
  void remove_selected();
  void show_selected();
  void show_frame();
  void show_chart(Chart& chart);
  void show_verdict();
  [[nodiscard]] std::vector<core::Identity> lanes() const;

  ViewCard* view_ = new ViewCard;
  ThreadList* threads_ = new ThreadList(ThreadList::Button::freeze);
  TroubleBar* troubles_ = new TroubleBar(document_);
  StepCaption* caption_ = new StepCaption;
  Card* caption_card_ = new Card("What just happened", caption_);
  EventList* events_ = new EventList;
  Timeline* timeline_ = new Timeline(std::bind_front(&LiveHistory::spans, &history_), 60);
  Chart* rates_ = new Chart("Throughput");
  Chart* gauges_ = new Chart("Lag");
  Card* rates_card_ = new Card(" ", rates_);
  Card* gauges_card_ = new Card(" ", gauges_);
  QPushButton* pause_ = nullptr;
  QSlider* speed_ = new QSlider(Qt::Horizontal);
  Ticker* speed_text_ = new Ticker(Qt::AlignLeft);
  QSpinBox* delay_ = new QSpinBox;
  QPushButton* remove_ =
      button("Remove", "The thread finishes its operation, and gives back what it holds.");

  bool paused_ = false;
  int stale_charts_ = 0;

  FramePointer frame_;
  LiveHistory history_;
  core::LiveSession session_{post_to(this), std::bind_front(&LiveMode::receive, this)};
};

}  // namespace ringside::ui
