/// One real thread under observation.
///
/// A worker is either running or *safe*: parked at a probe, or blocked in a wait. A safe worker
/// changes nothing, and cannot become running while it is held. So once every worker is held and
/// safe, the structure can be read without a data race, in a state that it really is in.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <random>
#include <stop_token>
#include <thread>
#include <vector>

#include "engine/events/actor.hpp"
#include "engine/events/observer.hpp"
#include "engine/events/thread_report.hpp"
#include "engine/live/orders.hpp"

namespace ringside::engine {

enum class Priority : std::uint8_t { normal, lowest };

class Worker final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;
  struct TimedStep {
    Step step;
    Clock::time_point time;
  };

  /// Starts the thread, held. Throws std::system_error if it cannot.
  Worker(ThreadId id, Actor& actor, Orders orders, Priority priority,
         std::function<void(Violation)> on_violation);
  /// Unwinds the thread from wherever it is. All other workers must be held and safe.
  ~Worker() override;

  void order(const std::function<void(Orders&)>& change);
  [[nodiscard]] Orders orders();

  void hold();
  void await_safe();
  void let_go();

  /// Whether it will do nothing more until its orders change.
  [[nodiscard]] bool is_still();
  [[nodiscard]] bool is_done();

  // Only while it is held and safe.
  [[nodiscard]] ThreadReport report() const;
  [[nodiscard]] const std::optional<TimedStep>& last_step() const { return last_step_; }
  [[nodiscard]] std::vector<Note> take_notes() { return std::exchange(notes_, {}); }
  /// How many there would have been besides, had it been watched all the time.
  [[nodiscard]] std::uint64_t take_unnoted() { return std::exchange(unnoted_, 0); }

 private:
  using Lock = std::unique_lock<std::mutex>;
  enum class Stop : std::uint8_t { between_operations, before_step, retrying, dawdling };

  void before(const Access& access) override;
  void after(const Access& access) override;
  bool wait(const Access& access, Wait& wait) override;
  void dawdle() override;
  void note(Fact result) override;
  void fail(Violation violation) override;

  void run(Priority priority);
  void work_until_told();
  void rest();
  void park(Lock& lock, Stop stop);
  [[nodiscard]] bool must_stay(Stop stop) const;
  [[nodiscard]] Clock::duration pause_for(Stop stop) const;
  void become_safe();
  void update_watched();

  Actor& actor_;
  std::function<void(Violation)> on_violation_;
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable wake_worker_;
  std::condition_variable wake_holder_;
  Orders orders_;
  std::atomic<bool>* watched_ = nullptr;  // the thread's own flag, while it lives
  bool held_ = true;
  bool safe_ = true;
  bool still_ = false;
  bool done_ = false;
  bool unwind_ = false;
  bool kept_by_hold_ = false;

  // The worker's own, which others read only while it is safe.
  std::optional<Access> next_;
  const Wait* wait_ = nullptr;
  std::optional<TimedStep> last_step_;
  std::vector<Note> notes_;
  std::uint64_t unnoted_ = 0;
  std::uint64_t operations_ = 0;
  int steps_in_operation_ = 0;
  double rest_factor_ = 1;
  std::minstd_rand random_;

  std::jthread thread_;
};

}  // namespace ringside::engine
