#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <ringside/notify/queue.hpp>
#include <string>
#include <thread>
#include <variant>

#include "modes/live/live_run.hpp"

namespace ringside::core {

/// A run that could not go on, for want of memory or threads.
struct RunFailure {
  std::uint64_t run;
  std::string cause;
};

using LiveNews = std::variant<std::shared_ptr<const Frame>, RunFailure>;

/// Runs one scenario after another for a user interface, which it never keeps waiting.
///
/// A conductor thread of normal priority drives the run. Commands reach it through one notify
/// queue, and frames come back through another, so the interface's thread shares no lock with a
/// worker.
class LiveSession {
 public:
  static constexpr std::chrono::microseconds frame_time{16'667};

  /// The calling thread is the home of `listener`. When `wake` is called, from any thread, it must
  /// arrange for that thread to call deliver().
  LiveSession(Listener<LiveNews>& listener, std::function<void()> wake);
  LiveSession(const LiveSession&) = delete;
  LiveSession& operator=(const LiveSession&) = delete;
  ~LiveSession();

  void deliver() { news_.serve(); }

  /// Replaces the present run. Returns the number that the new one's frames will carry.
  std::uint64_t start(Scenario scenario, Pace pace);
  void stop();
  /// Has the conductor do something to the present run.
  void tell(std::function<void(LiveRun&)> command);
  void set_viewport(Viewport viewport);

 private:
  struct NoEvent {};

  void post(std::function<void()> command);
  void conduct(const std::stop_token& stop);
  void guarded(const std::function<void()>& action);
  void publish();

  NotifyQueue<LiveNews> news_;
  NotifyQueue<NoEvent> commands_;
  Waiters<Native> conductor_bed_;
  std::atomic<std::uint64_t> last_run_{0};

  // The conductor's own.
  std::unique_ptr<LiveRun> run_;
  std::uint64_t run_number_ = 0;
  Viewport viewport_;
  bool settled_ = true;  // the last frame sent still shows the run

  std::jthread conductor_;
};

}  // namespace ringside::core
