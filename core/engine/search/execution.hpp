#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/search/footprint.hpp"
#include "engine/search/race_detector.hpp"
#include "engine/search/shared_memory.hpp"
#include "engine/search/subject.hpp"

namespace ringside::engine {

/// A thread, by its place in Subject::threads().
using Choice = std::size_t;
using Schedule = std::vector<Choice>;
/// One bit for each Choice.
using ThreadSet = std::uint64_t;

[[nodiscard]] constexpr ThreadSet only(Choice thread) { return ThreadSet{1} << thread; }

/// For studying the library itself.
struct Instruments {
  std::optional<Site> weakened{};  ///< Every memory order on this line counts as relaxed.
  std::function<void(const Access&)> on_access{};
  /// Leaves out the steps gained since format 1, to learn what a run saved in it came to.
  bool as_in_format_1 = false;
};

/// One run of a subject on fibers, a step at a time. It is a pure function of its choices.
class Execution {
 public:
  struct Taken {
    Step step;
    Footprint footprint;
    std::string_view activity;  ///< Good while the execution lives.
    std::uint64_t operation;    ///< How many the thread had finished before.
  };

  /// Runs the setup, and takes each thread to its first step.
  explicit Execution(const SubjectMaker& make, Instruments instruments = {});
  ~Execution();

  /// Who can take a step. When nobody else can, the sleepers can, by timing out.
  [[nodiscard]] ThreadSet enabled() const { return enabled_; }
  [[nodiscard]] bool can_step(Choice thread) const { return (enabled_ & only(thread)) != 0; }
  [[nodiscard]] bool only_time_outs() const { return only_time_outs_; }
  [[nodiscard]] bool is_over() const { return enabled_ == 0; }

  /// `thread` must be enabled. The result is good until the next step.
  const Taken& advance(Choice thread);

  /// A broken promise or a deadlock, which ends the run.
  [[nodiscard]] const Verdict& violation() const { return violation_; }
  /// The run goes on after a data race, so that what it leads to can be seen.
  [[nodiscard]] bool has_race() const { return races_.race().has_value(); }
  /// The violation, or else the race.
  [[nodiscard]] Verdict verdict() const;

  /// The same for two runs only if the same can happen to both from here on.
  [[nodiscard]] std::uint64_t state() const;

  /// What a blocked thread's step would use. Empty if the thread is not blocked.
  [[nodiscard]] std::optional<Footprint> blocked_footprint(Choice thread);
  [[nodiscard]] const Access& next_of(Choice thread) const;
  [[nodiscard]] std::uint64_t operations_of(Choice thread) const;
  [[nodiscard]] std::size_t thread_count() const { return threads_.size(); }
  [[nodiscard]] std::vector<ThreadReport> reports() const;
  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }
  [[nodiscard]] Subject& subject() const { return *subject_; }

 private:
  class Thread;

  void run_setup();
  void check_this_state();
  void take_stock();

  Instruments instruments_;
  std::unique_ptr<Subject> subject_;
  RaceDetector races_;
  SharedMemory memory_;
  std::unique_ptr<Thread> setup_;
  std::vector<std::unique_ptr<Thread>> threads_;
  ThreadSet enabled_ = 0;
  std::vector<std::uint64_t> checked_;  // the variables that check_always() looks at
  bool has_checked_ = false;
  bool only_time_outs_ = false;
  bool ran_to_its_end_ = false;
  Taken taken_{};
  Verdict violation_;
  std::vector<Note> notes_;
};

}  // namespace ringside::engine
