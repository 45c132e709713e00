#include "modes/live/live_session.hpp"

#include <ringside/notify/queue.hpp>

namespace ringside::core {

struct LiveSession::Conductor final : Listener<std::function<void(LiveRun&)>> {
  // Frames that the interface has yet to take. With it busy, more would only pile up.
  static constexpr int most_frames_in_flight = 2;

  void conduct(LiveRun& live, const Job::Progress& job, const std::function<void(Frame)>& send) {
    run = &live;
    commands.add_listener(*this);
    for (auto next_frame = LiveRun::Clock::now(); !job.stop.stop_requested();) {
      const auto ticket = bed.join();
      commands.poll();
      if (!settled && LiveRun::Clock::now() >= next_frame) {
        if (frames_in_flight < most_frames_in_flight) publish(send);
        // After a slow stop of the world the workers still get most of a frame.
        next_frame = std::max(next_frame + frame_time, LiveRun::Clock::now() + frame_time / 2);
      }
      bed.sleep(ticket, settled ? no_deadline : next_frame, job.stop);
    }
  }

  void publish(const std::function<void(Frame)>& send) {
    // Asked on both sides of the frame, which may itself start a thread or end a sleep.
    const bool was_still = run->is_still();
    ++frames_in_flight;
    send(run->frame(viewport));
    settled = was_still && run->is_still();
  }

  void on_event(const std::function<void(LiveRun&)>& command) override {
    command(*run);
    settled = false;
  }

  NotifyQueue<std::function<void(LiveRun&)>> commands;
  Waiters<Native> bed;
  std::atomic<int> frames_in_flight = 0;
  // The job's own.
  LiveRun* run = nullptr;
  Viewport viewport;
  bool settled = false;  // the last frame sent still shows the run
};

void LiveSession::start(const Scenario& scenario, Pace pace, const Viewport& viewport) {
  conductor_ = std::make_shared<Conductor>();
  conductor_->viewport = viewport;
  const auto work = [=, this, conductor = conductor_, number = ++runs_](const Job::Progress& job) {
    if (job.stop.stop_requested()) return false;  // It has been replaced already.
    LiveRun run(scenario, pace, engine::Priority::lowest);
    conductor->conduct(run, job, [&](Frame frame) {
      frame.run = number;
      job.report([this, conductor, sent = std::make_shared<const Frame>(std::move(frame))] {
        --conductor->frames_in_flight;
        show_(sent);
      });
    });
    return true;
  };
  job_.start(work, [this](const Job::Result<bool>& end) {
    if (!end) show_(std::unexpected(end.error()));
  });
}

void LiveSession::tell(std::function<void(LiveRun&)> command) {
  if (!job_.is_running()) return;
  conductor_->commands.push(std::move(command));
  conductor_->bed.wake_all();
}

void LiveSession::set_viewport(const Viewport& viewport) {
  tell([conductor = conductor_.get(), viewport](LiveRun&) { conductor->viewport = viewport; });
}

}  // namespace ringside::core
