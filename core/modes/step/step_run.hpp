#pragma once

#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "engine/search/execution.hpp"
#include "modes/explore/stage.hpp"
#include "modes/step/saved_schedule.hpp"

namespace ringside::core {

using engine::Choice;

/// A step that was taken.
struct StepRecord {
  /// An earlier step of another thread, whose store it read or whose lock it took.
  struct Source {
    std::size_t step;
    bool synchronises;
  };

  Choice thread;
  engine::Departure departure;
  engine::Step step;
  std::string activity;
  std::uint64_t operation;  ///< Which of the thread's operations it belongs to.
  std::vector<Source> sources{};
  std::uint32_t time = 0;  ///< In its own thread, as `past` counts.
  engine::VectorClock past{};

  [[nodiscard]] engine::Move move() const { return {thread, departure}; }
  [[nodiscard]] bool happens_before(const StepRecord& later) const {
    return time <= later.past[thread];
  }
};

/// A run in which the user is the scheduler. Going back is replaying, and every branch is kept.
class StepRun {
 public:
  /// Follows the scenario's schedule as far as it fits, or as it has been fitted already.
  explicit StepRun(const Scenario& scenario, std::optional<Fit> fitted = {});

  [[nodiscard]] const Play& play() const { return *play_; }
  [[nodiscard]] const std::optional<Misfit>& misfit() const { return fit_.misfit; }
  [[nodiscard]] Refit refit() const { return fit_.refit; }
  /// Whether it stands where the scenario's schedule ends.
  [[nodiscard]] bool is_as_saved() const {
    return branch_ == 0 && position_ == fit_.schedule.size();
  }

  [[nodiscard]] bool can_step(Choice thread) const;
  [[nodiscard]] bool is_over() const { return execution_->is_over() || is_at_limit(); }
  /// It has taken as many steps as a run may, and its threads have more.
  [[nodiscard]] bool is_at_limit() const;
  [[nodiscard]] const std::optional<engine::Race>& race() const { return execution_->race(); }
  [[nodiscard]] Verdict verdict() const { return execution_->verdict(); }

  /// Does nothing if the thread cannot. A step that leaves the present branch makes a new one.
  void step(const engine::Move& move);
  /// Steps the thread until its operation ends or it cannot go on.
  void finish_operation(Choice thread);
  void step_at_random();
  /// The next step of the branch, or past its end one by the same thread if it can, or the next.
  void step_on();

  /// The steps of the present branch, those beyond the position included.
  [[nodiscard]] const std::vector<StepRecord>& steps() const { return branches_[branch_]; }
  [[nodiscard]] std::size_t position() const { return position_; }
  void go_to(std::size_t position);

  [[nodiscard]] const std::vector<std::vector<StepRecord>>& branches() const { return branches_; }
  [[nodiscard]] std::size_t branch() const { return branch_; }
  [[nodiscard]] std::size_t steps_in_all() const;
  /// How many steps it has in common with an earlier one.
  [[nodiscard]] std::size_t steps_shared_by(std::size_t branch) const;
  /// Goes to its end.
  void switch_to(std::size_t branch);
  /// Runs a schedule from the start. A store that cannot be chosen gives way to the newest.
  void follow(const engine::Schedule& schedule);

  [[nodiscard]] Frame frame(const Viewport& viewport);
  [[nodiscard]] StepView describe(const StepRecord& record) const;
  /// One atomic access or fence for each line that has had one, on any branch.
  [[nodiscard]] const std::vector<engine::Access>& ordered_accesses() const {
    return ordered_accesses_;
  }
  /// The scenario, with the steps up to the position, or this many, as its schedule.
  [[nodiscard]] Scenario saved(std::optional<std::size_t> count = {}) const;

 private:
  [[nodiscard]] Stage& stage() const { return static_cast<Stage&>(execution_->subject()); }
  void restart();
  void choose_branch(const engine::Move& move);
  [[nodiscard]] StepRecord record_of(const engine::Move& move) const;

  std::unique_ptr<const Play> play_;
  std::unique_ptr<engine::Execution> execution_;
  std::vector<std::vector<StepRecord>> branches_{1};
  std::size_t branch_ = 0;
  std::size_t position_ = 0;
  std::vector<engine::Access> ordered_accesses_;
  Fit fit_;
  std::mt19937 random_;

  // Of a run that has ended, whose structure is gone.
  Viewport viewport_;
  std::shared_ptr<const Picture> last_picture_;
};

}  // namespace ringside::core
