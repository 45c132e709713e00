#include "modes/live/live_session.hpp"

#include "engine/live/start_thread.hpp"

namespace ringside::core {

namespace {

// Frames that the interface has yet to take. With it busy, more would only pile up.
constexpr std::uint64_t most_frames_in_flight = 2;

}  // namespace

LiveSession::LiveSession(Listener<LiveNews>& listener, std::function<void()> wake)
    : news_({}, {std::this_thread::get_id(), std::move(wake)}) {
  news_.add_listener(listener);
}

LiveSession::~LiveSession() = default;

std::uint64_t LiveSession::start(Scenario scenario, Pace pace) {
  const std::uint64_t number = ++last_run_;
  try {
    if (!conductor_.joinable())
      conductor_ = engine::start_thread([this](const std::stop_token& stop) { conduct(stop); });
  } catch (const engine::NoThread& error) {
    news_.push(RunFailure{number, error.what()});
    return number;
  }
  post([this, number, pace, scenario = std::move(scenario)] {
    run_.reset();
    run_number_ = number;
    // A run that has been replaced already is not worth building.
    if (number == last_run_) {
      run_ = std::make_unique<LiveRun>(scenario, pace, engine::Priority::lowest);
    }
  });
  return number;
}

void LiveSession::stop() {
  post([this] { run_.reset(); });
}

void LiveSession::tell(std::function<void(LiveRun&)> command) {
  post([this, command = std::move(command)] {
    if (run_) command(*run_);
  });
}

void LiveSession::set_viewport(Viewport viewport) {
  post([this, viewport] { viewport_ = viewport; });
}

void LiveSession::post(std::function<void()> command) {
  commands_.post([this, command = std::move(command)] {
    guarded(command);
    settled_ = false;
  });
  conductor_bed_.wake_all();
}

void LiveSession::conduct(const std::stop_token& stop) {
  auto next_frame = std::chrono::steady_clock::now();
  while (!stop.stop_requested()) {
    const auto ticket = conductor_bed_.join();
    commands_.poll();
    const auto now = std::chrono::steady_clock::now();
    if (run_ && !settled_ && now >= next_frame) {
      guarded([this] { publish(); });
      // After a slow stop of the world the workers still get most of a frame.
      next_frame =
          std::max(next_frame + frame_time, std::chrono::steady_clock::now() + frame_time / 2);
    }
    conductor_bed_.sleep(ticket, run_ && !settled_ ? next_frame : no_deadline, stop);
  }
  run_.reset();
}

void LiveSession::guarded(const std::function<void()>& action) {
  std::string cause;
  try {
    return action();
  } catch (const std::bad_alloc&) {
    cause = "there is not enough memory for this scenario";
  } catch (const engine::NoThread& error) {
    cause = error.what();
  }
  run_.reset();
  news_.push(RunFailure{run_number_, cause});
}

void LiveSession::publish() {
  const NotifyTotals totals = news_.totals();
  if (totals.pushed - totals.delivered >= most_frames_in_flight) return;
  // Asked on both sides of the frame, which may itself start a thread or end a sleep.
  const bool was_still = run_->is_still();
  auto frame = std::make_shared<Frame>(run_->frame(viewport_));
  frame->run = run_number_;
  settled_ = was_still && run_->is_still();
  news_.push(std::shared_ptr<const Frame>(std::move(frame)));
}

}  // namespace ringside::core
