#include "ui/modes/live_mode.hpp"

#include <cmath>
#include <ranges>

#include "ui/text.hpp"

namespace ringside::ui {

using core::LiveRun;
using core::ThreadId;
using core::ThreadView;

namespace {

constexpr double speeds_per_decade = 8;

double steps_per_second(int speed) { return std::pow(10, speed / speeds_per_decade); }

}  // namespace

std::chrono::nanoseconds step_time_at(int speed) {
  return std::chrono::nanoseconds(
      speed >= fastest_speed ? 0 : std::llround(1e9 / steps_per_second(speed)));
}

int speed_for(int steps_per_second) {
  return qRound(speeds_per_decade * std::log10(steps_per_second));
}

LiveMode::LiveMode(Document& document) : Mode(ModeId::live, document) {
  build_controls();
  view_->body()->addWidget(troubles_);
  auto* side = new QWidget;
  auto* column = tight<QVBoxLayout>(side, 8);
  column->addWidget(caption_card_);
  column->addWidget(new Card("Events", events_), 1);
  auto* timeline_card = new Card("Timeline", timeline_);
  timeline_card->set_corner("scroll to look back");

  QWidget* left = above_settings(build_threads(), 64);
  QWidget* top = split(Qt::Horizontal, {{view_, 69}, {optional(side), 31}});
  QWidget* bottom =
      split(Qt::Horizontal, {{timeline_card, 44}, {rates_card_, 28}, {gauges_card_, 28}});
  set_content(
      split(Qt::Horizontal,
            {{optional(left), 20},
             {split(Qt::Vertical, {{top, 75}, {optional(bottom, Room::for_a_lesson), 25}}), 80}}));

  connect(view_->surface, &ViewSurface::viewport_changed, this,
          [this] { session_.set_viewport(view_->surface->viewport()); });
  connect(troubles_, &TroubleBar::toggled, this, [this](std::size_t index) {
    session_.tell([index](LiveRun& run) { run.toggle_trouble(index); });
  });
}

void LiveMode::build_controls() {
  pause_ = add_command("Pause", "Pause or resume", Qt::Key_Space, [this] { set_paused(!paused_); });
  pause_->setMinimumWidth(76);
  add_command("Step thread", "Let the selected thread, or else the next, take one step",
              Qt::Key_Period, [this] { step(); });
  add_command("Reset", "Begin again", QKeySequence("Ctrl+R"),
              [this] { reload(Document::Change::edited); });
  speed_->setObjectName("speed");
  speed_->setAccessibleName("Speed");
  speed_->setToolTip("How many steps each thread takes in a second (− and +)");
  speed_->setRange(0, fastest_speed);
  speed_->setPageStep(4);
  speed_->setValue(usual_speed);
  speed_->setMinimumWidth(70);
  speed_->setMaximumWidth(200);
  speed_->setFocusPolicy(Qt::TabFocus);
  speed_text_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  speed_text_->setFixedWidth(80);
  add_control(speed_);
  add_control(speed_text_);
  connect(speed_, &QSlider::valueChanged, this, [this] { send_pace(); });
  add_key("Slower", Qt::Key_Minus, [this] { speed_->setValue(speed_->value() - 2); });
  add_key("Faster", Qt::Key_Plus, [this] {
    speed_->setValue(speed_->value() + 2);
  })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
  add_key("Freeze or thaw the thread that is selected in the list", Qt::Key_F, [this] {
    if (const ThreadView* thread = threads_->selected()) toggle_frozen(*thread);
  });
}

QWidget* LiveMode::build_threads() {
  auto* card = new Card("Threads");
  card->body()->addWidget(new SettingsPanel(document_, SettingsPanel::Shows::thread_counts));
  card->body()->addWidget(threads_, 1);
  delay_->setObjectName("delay");
  delay_->setAccessibleName("Delay of the selected thread");
  delay_->setToolTip("The selected thread's own pace: its rest between operations");
  delay_->setRange(0, core::limits::delay_ms);
  delay_->setSuffix(" ms");
  delay_->setSingleStep(100);
  delay_->setButtonSymbols(QSpinBox::NoButtons);
  delay_->setKeyboardTracking(false);
  auto* row = tight<QHBoxLayout>();
  row->addWidget(plain_label("Delay", "muted"));
  row->addWidget(delay_, 1);
  row->addWidget(remove_);
  card->body()->addLayout(row);

  connect(threads_, &ThreadList::pressed_for, this, [this](int index) {
    toggle_frozen(frame_->threads.at(static_cast<std::size_t>(index)));
  });
  connect(threads_, &ThreadList::selection_moved, this, [this] { show_selected(); });
  connect(remove_, &QPushButton::clicked, this, [this] { remove_selected(); });
  connect(delay_, &QSpinBox::valueChanged, this, [this](int milliseconds) {
    if (threads_->selected() == nullptr) return;
    session_.tell([id = threads_->selected()->id, milliseconds](LiveRun& run) {
      run.set_delay(id, std::chrono::milliseconds(milliseconds));
    });
  });
  show_selected();
  return card;
}

void LiveMode::reload(Document::Change change) {
  const core::Scenario& scenario = document_.scenario();
  if (change == Document::Change::tuned && !(frame_ && frame_->violation)) {
    return session_.tell([scenario](LiveRun& run) { run.retune(scenario); });
  }
  if (change == Document::Change::opened) {
    view_->set_structure(*scenario.structure);
    rates_card_->set_heading(qt(scenario.structure->rates_title));
    gauges_card_->set_heading(qt(scenario.structure->gauges_title));
    set_paused(false);
  }
  frame_ = nullptr;
  history_ = {};
  threads_->show_threads({});
  events_->reset();
  timeline_->follow_cursor();
  banner().dismiss();
  session_.start(scenario, pace(), view_->surface->viewport());
}

core::Pace LiveMode::pace() const {
  return {step_time_at(speed_->value()), paused_ || !is_active()};
}

void LiveMode::send_pace() {
  const double rate = steps_per_second(speed_->value());
  speed_text_->set_text(speed_->value() == fastest_speed
                            ? "full speed"
                            : short_number(QString::number(rate, 'g', 2).toDouble()) +
                                  (rate > 1 ? " steps/s" : " step/s"));
  timeline_->set_scale(std::clamp(6 * rate, 10.0, 200.0));
  session_.tell([now = pace()](LiveRun& run) { run.set_pace(now); });
}

void LiveMode::set_paused(bool paused) {
  paused_ = paused;
  pause_->setText(paused ? "Resume" : "Pause");
  send_pace();
}

void LiveMode::obey(const core::Move& move) {
  if (move.kind == core::Move::Kind::trouble) troubles_->press(move.trouble);
}

void LiveMode::step() {
  const ThreadView* thread = threads_->selected();
  // A frozen thread can be stepped while the others run on.
  if (!paused_ && (thread == nullptr || !thread->frozen)) set_paused(true);
  session_.tell([id = thread != nullptr ? thread->id : ThreadId{}](LiveRun& run) { run.step(id); });
}

void LiveMode::toggle_frozen(const ThreadView& thread) {
  session_.tell(
      [id = thread.id, frozen = !thread.frozen](LiveRun& run) { run.set_frozen(id, frozen); });
}

void LiveMode::show_selected() {
  const ThreadView* thread = threads_->selected();
  const core::Role* role =
      thread != nullptr ? document_.scenario().structure->role(thread->role) : nullptr;
  const QSignalBlocker quietly(delay_);
  delay_->setEnabled(thread != nullptr);
  delay_->setValue(thread != nullptr ? static_cast<int>(thread->delay.count()) : 0);
  remove_->setEnabled(role != nullptr && !role->count_parameter.empty() && !thread->leaving);
}

void LiveMode::remove_selected() {
  const ThreadView thread = *threads_->selected();
  const core::Structure& structure = *document_.scenario().structure;
  const core::Parameter& count = *structure.parameter(structure.role(thread.role)->count_parameter);
  threads_->clearSelection();
  session_.tell([id = thread.id](LiveRun& run) { run.dismiss(id); });
  document_.set_value(count, document_.scenario().value(count.name) - 1);
}

void LiveMode::receive(const Job::Result<FramePointer>& frame) {
  if (!is_current()) return;
  if (!frame) return banner().say(Banner::Kind::bad, as_sentence(frame.error()));
  frame_ = *frame;
  show_frame();
}

/// The first few threads, and any that is frozen or selected.
std::vector<core::Identity> LiveMode::lanes() const {
  std::vector<const ThreadView*> threads;
  for (const ThreadView& thread : frame_->threads) threads.push_back(&thread);
  const ThreadView* selected = threads_->selected();
  std::ranges::stable_partition(threads, [selected](const ThreadView* thread) {
    return thread->frozen || (selected != nullptr && selected->id == thread->id);
  });
  std::vector<core::Identity> lanes;
  for (const auto* thread : threads | std::views::take(timeline_->room())) lanes.push_back(*thread);
  std::ranges::sort(lanes, {}, &core::Identity::id);
  return lanes;
}

void LiveMode::show_frame() {
  view_->show_frame(frame_);
  threads_->show_threads(frame_->threads);
  troubles_->show_frame(*frame_);
  events_->add(frame_->events, frame_->events_left_out);
  const bool flat_out = speed_->value() == fastest_speed;
  caption_->show_frame(
      *frame_,
      flat_out
          ? "At full speed the steps go by unseen. Slow down, or pause and step, to follow them."
          : qt(document_.scenario().description));
  caption_card_->set_corner(caption_->source());
  const std::vector<core::Identity> shown = lanes();
  // One chart a frame, as two would make that frame late.
  if (history_.add(*frame_, shown)) stale_charts_ = 2;
  if (stale_charts_ > 0) show_chart(--stale_charts_ == 0 ? *gauges_ : *rates_);
  timeline_->show_lanes(shown, frame_->seconds, frame_->seconds);
  show_verdict();
  Q_EMIT progressed();
}

void LiveMode::show_chart(Chart& chart) {
  const double right = std::max(frame_->seconds, LiveHistory::charted_seconds);
  const Chart::Axes axes{right - LiveHistory::charted_seconds, right};
  // In slow motion an operation takes seconds, so a rate needs a longer look.
  const double smoothing = std::clamp(50 / steps_per_second(speed_->value()), 0.5, 15.0);
  const core::Structure& structure = *document_.scenario().structure;
  chart.show_curves(&chart == rates_ ? history_.rates(structure, Theme::current(), smoothing)
                                     : history_.gauges(Theme::current()),
                    axes);
}

void LiveMode::show_verdict() {
  const Banner::Offer reset{"Reset", [this] { reload(Document::Change::edited); }};
  const Banner::Offer explore{"Explore", [this] { Q_EMIT wants_mode(ModeId::explore); }};
  const core::Flaw* flaw = document_.scenario().flaw;
  if (const auto& violation = frame_->violation) {
    const ThreadView* thread = frame_->thread(violation->thread);
    const QString place =
        (thread != nullptr ? qt(thread->name) + " " : "") + source_text(violation->where);
    banner().say(Banner::Kind::bad,
                 "Stopped. " + as_sentence(violation->message) +
                     (place.isEmpty() ? "" : qformat(" ({})", place.trimmed())),
                 {reset, explore});
  } else if (flaw != nullptr) {
    banner().say(
        Banner::Kind::plain,
        qformat("{} {}, which proves nothing: these threads have tried few orders, on one "
                "kind of processor.",
                flaw->id, frame_->finished ? "did not strike in this run" : "has not struck yet"),
        {reset, explore});
  } else if (frame_->finished) {
    banner().say(Banner::Kind::good,
                 "Every script has finished, and all promises were kept in this one order.",
                 {reset, explore});
  }
}

}  // namespace ringside::ui
