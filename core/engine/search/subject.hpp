#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/events/actor.hpp"
#include "engine/events/thread_report.hpp"
#include "engine/events/violation.hpp"
#include "engine/memory/race_detector.hpp"

namespace ringside::engine {

/// What an execution runs: a fresh structure, its threads and its checks.
/// It must behave the same each time that it is made and given the same schedule.
class Subject {
 public:
  struct Thread {
    ThreadId id;
    Actor* actor;
  };

  virtual ~Subject() = default;

  [[nodiscard]] virtual const Rules& rules() const {
    static const Rules as_written;
    return as_written;
  }
  /// Runs alone, first. Null if there is none.
  [[nodiscard]] virtual Actor* setup() = 0;
  /// At most 64, each of which ends.
  [[nodiscard]] virtual const std::vector<Thread>& threads() = 0;

  virtual Verdict check_always() = 0;
  /// When every thread has ended. It may tear the structure down.
  virtual Verdict check_end() = 0;
  /// Whether that had to give up a check, as too large. A search is then incomplete.
  [[nodiscard]] virtual bool gave_up_a_check() const { return false; }
  [[nodiscard]] virtual Violation deadlock(const std::vector<ThreadReport>& reports) = 0;
  [[nodiscard]] virtual Violation data_race(const Race& race) = 0;
};

using SubjectMaker = std::function<std::unique_ptr<Subject>()>;

}  // namespace ringside::engine
