#pragma once

#include <functional>
#include <memory>

#include "modes/job/job.hpp"
#include "modes/live/live_run.hpp"

namespace ringside::core {

/// Runs one scenario after another for a user interface, which it never keeps waiting.
///
/// A job of normal priority conducts each run. Commands reach it through a notify queue and frames
/// come back as its reports, so the interface's thread shares no lock with a worker.
class LiveSession {
 public:
  static constexpr std::chrono::microseconds frame_time{16'667};
  /// Gets each frame of the present run, or why that could not go on.
  using Show = std::function<void(const Job::Result<std::shared_ptr<const Frame>>&)>;

  LiveSession(Job::Post post, Show show) : show_(std::move(show)), job_(std::move(post)) {}

  /// Replaces the present run.
  void start(const Scenario& scenario, Pace pace, const Viewport& viewport);
  /// Has the conductor do something to the present run.
  void tell(std::function<void(LiveRun&)> command);
  void set_viewport(const Viewport& viewport);

 private:
  struct Conductor;

  Show show_;
  std::uint64_t runs_ = 0;
  std::shared_ptr<Conductor> conductor_;
  Job job_;
};

}  // namespace ringside::core
