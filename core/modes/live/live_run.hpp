#pragma once

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "engine/live/crew.hpp"
#include "model/cast.hpp"
#include "model/frame.hpp"
#include "model/narrator.hpp"
#include "model/world.hpp"

namespace ringside::core {

/// How fast every thread goes.
struct Pace {
  std::chrono::nanoseconds step_time{};  ///< Zero is flat out.
  bool paused = false;
};

/// A scenario on real threads. One controlling thread calls all of this, and must call tick() or
/// frame() often: that is when the checks run. Destroying it stops the threads wherever they are.
class LiveRun {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws std::system_error if a thread cannot be started, as retune() and tick() may.
  LiveRun(Scenario scenario, Pace pace, engine::Priority priority);
  ~LiveRun();

  void set_pace(Pace pace);
  /// Lets one thread take one step: `wanted` if given, otherwise the next that can.
  void step(ThreadId wanted = {});
  void set_frozen(ThreadId id, bool frozen);
  void set_delay(ThreadId id, std::chrono::milliseconds delay);
  /// The thread finishes its operation and gives back what it holds.
  void dismiss(ThreadId id);
  /// Takes up new thread counts, and the parameters that can change while it runs.
  void retune(Scenario scenario);
  /// Makes or undoes a trouble that acts on threads.
  void toggle_trouble(std::size_t index);

  /// Stops the world for a moment, and checks it. Returns whether the run is still going.
  bool tick();
  /// The same, and takes a snapshot.
  [[nodiscard]] Frame frame(const Viewport& viewport);
  /// Whether nothing will change until it is told something.
  [[nodiscard]] bool is_still() const;

  /// Lets the threads end, role by role, and tears the structure down. The frame has no picture.
  /// `lets_scripts_finish` is asked often meanwhile. Once it says no, scripts stop where they are.
  [[nodiscard]] Frame finish(const std::function<bool()>& lets_scripts_finish = [] {
    return true;
  });

 private:
  using Halt = engine::Crew::Halt;
  using Reports = std::vector<engine::ThreadReport>;

  void tear_down();
  Player& hire(Halt& halt, Part part, std::chrono::milliseconds delay);
  Player& hire_role(Halt& halt, const ThreadGroup& group);
  void start_threads(Halt& halt);
  void dismiss_scripts();
  void order(ThreadId id, const std::function<void(engine::Orders&)>& change);
  [[nodiscard]] std::vector<ThreadId> staying(std::string_view role) const;

  Reports look(Halt& halt);
  bool retire(Halt& halt, const engine::ThreadReport& report);
  Verdict examine(const Reports& reports);
  void gather_when_due();
  void end_gathering();

  void count_time();
  void collect_events();
  Frame describe(const Reports& reports);
  [[nodiscard]] Narrator narrator() const { return {*scenario_.structure, *world_, cast_}; }

  Scenario scenario_;
  Pace pace_;
  Cast cast_;
  std::list<Script> scripts_;  // a list, as players point into it
  std::unique_ptr<World> world_;
  std::map<ThreadId, Player*> players_;
  std::unique_ptr<engine::Crew> crew_;

  bool started_ = false;   // the setup is over
  bool finished_ = false;  // every thread has ended
  bool closing_ = false;
  bool source_is_gone_ = false;  // so a script that sleeps has nothing to wait for
  std::map<std::size_t, ThreadId> trouble_victims_;
  ThreadId last_stepped_{};
  std::list<Script> errands_;  // scripts that a retune needs run
  Script errand_;
  ThreadId errand_runner_{};

  std::optional<Clock::time_point> gathering_since_;
  Clock::time_point last_gathered_ = Clock::now();
  Clock::time_point time_counted_ = Clock::now();
  Clock::time_point paused_at_;
  double seconds_ = 0;

  std::vector<EventView> events_;
  std::uint64_t events_left_out_ = 0;
};

}  // namespace ringside::core
