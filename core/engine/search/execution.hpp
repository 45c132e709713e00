#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/memory/race_detector.hpp"
#include "engine/search/footprint.hpp"
#include "engine/search/options.hpp"
#include "engine/search/shared_memory.hpp"
#include "engine/search/subject.hpp"

namespace ringside::engine {

struct Instruments {
  /// Sees each access, with its order as it is written.
  std::function<void(const Access&)> on_access{};
  /// Leaves out the steps gained since format 1, to learn what a run saved in it came to.
  bool as_in_format_1 = false;
  /// Whether the order of the steps stands for time, until one is stale. See has_one_clock().
  bool has_one_clock = true;

  /// A search under C++ takes an execution's steps in any one of their orders.
  [[nodiscard]] Instruments for_a_search() const { return {on_access, as_in_format_1, false}; }
};

/// One run of a subject on fibers, a step at a time. It is a pure function of its choices.
class Execution {
 public:
  struct Taken {
    Step step;
    Footprint footprint;
    std::string_view activity;  ///< Good while the execution lives.
    std::uint64_t operation;    ///< How many the thread had finished before.
    /// The steps whose stores it read.
    boost::container::small_vector<std::uint32_t, 2> sources{};
  };

  /// Runs the setup, and takes each thread to its first step.
  explicit Execution(const SubjectMaker& make, Instruments instruments = {});
  ~Execution();

  /// Who can take a step. When nobody else can, the sleepers can, by timing out.
  [[nodiscard]] ThreadSet enabled() const { return enabled_; }
  [[nodiscard]] bool can_step(Choice thread) const { return (enabled_ & only(thread)) != 0; }
  [[nodiscard]] bool only_time_outs() const { return only_time_outs_; }
  [[nodiscard]] bool is_over() const { return enabled_ == 0; }

  /// Every move that can be made. A thread that is not enabled
  /// has one if an older store would end its wait.
  [[nodiscard]] std::vector<Option> options(Breadth breadth = {});
  [[nodiscard]] bool allows(const Move& move);

  /// The move must be allowed. The result is good until the next step.
  const Taken& advance(const Move& move);
  [[nodiscard]] const Taken& taken() const { return taken_; }

  /// A broken promise or a deadlock, which ends the run.
  [[nodiscard]] const Verdict& violation() const { return violation_; }
  /// The run goes on after a data race, so that what it leads to can be seen.
  [[nodiscard]] const std::optional<Race>& race() const { return races_.race(); }
  /// The violation, or else the race.
  [[nodiscard]] Verdict verdict() const;

  /// The same for two runs only if the same can happen to both from here on. Empty if there is
  /// too much to sum up quickly.
  [[nodiscard]] std::optional<std::uint64_t> state() const;

  /// What a blocked thread's step would use. Empty if the thread is not blocked.
  [[nodiscard]] std::optional<Footprint> blocked_footprint(Choice thread);
  [[nodiscard]] const Access& next_of(Choice thread) const;
  [[nodiscard]] std::uint64_t operations_of(Choice thread) const;
  [[nodiscard]] std::size_t thread_count() const { return threads_.size(); }
  [[nodiscard]] std::vector<ThreadReport> reports() const;
  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }
  /// Whether a thread has come to a check that needs one clock.
  [[nodiscard]] bool wants_one_clock() const;
  [[nodiscard]] bool has_stale_step() const { return has_stale_step_; }
  [[nodiscard]] Memory& memory() { return memory_; }
  [[nodiscard]] Subject& subject() const { return *subject_; }

 private:
  class Thread;

  [[nodiscard]] bool has_one_clock() const;
  void run_setup();
  void observe(Choice thread, const Access& access);
  void check_this_state();
  void take_stock();

  Instruments instruments_;
  std::unique_ptr<Subject> subject_;
  Memory memory_;
  RaceDetector races_;
  SharedMemory values_;
  std::unique_ptr<Thread> setup_;
  std::vector<std::unique_ptr<Thread>> threads_;
  ThreadSet enabled_ = 0;
  std::uint32_t steps_ = 0;
  bool has_stale_step_ = false;
  bool has_failed_spuriously_ = false;  // Once in a run is allowed, so that retry loops end.
  std::vector<std::uint64_t> checked_;  // the variables that check_always() looks at
  bool has_checked_ = false;
  bool only_time_outs_ = false;
  bool ran_to_its_end_ = false;
  Taken taken_{};
  Verdict violation_;
  std::vector<Note> notes_;
};

}  // namespace ringside::engine
