#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/live/worker.hpp"

namespace ringside::engine {

/// The workers of one run. One controlling thread calls all of this.
class Crew {
 public:
  /// Every worker is safe for as long as this lives.
  class Halt {
   public:
    explicit Halt(Crew& crew);
    Halt(const Halt&) = delete;
    Halt& operator=(const Halt&) = delete;
    ~Halt();

    /// The thread begins when the halt ends. Throws std::system_error if it cannot be started.
    void hire(ThreadId id, Actor& actor, const Orders& orders);
    /// For a worker that is done.
    void forget(ThreadId id);
    [[nodiscard]] std::vector<ThreadReport> reports() const;

   private:
    Crew& crew_;
    Alone alone_;
  };

  explicit Crew(Priority priority) : priority_(priority) {}
  /// Unwinds the workers from wherever they are, frozen or deadlocked, one at a time.
  ~Crew();

  [[nodiscard]] const std::vector<std::unique_ptr<Worker>>& workers() const { return workers_; }
  [[nodiscard]] Worker* find(ThreadId id) const;
  void order_all(const std::function<void(Orders&)>& change);

  /// Stops every worker for good. Only the first violation is kept. Any thread may call it.
  void stop_for(Violation violation);
  [[nodiscard]] Verdict violation() const;

 private:
  Priority priority_;
  mutable std::mutex
      mutex_;  // guards the violation, and the list against a worker that reports one
  std::vector<std::unique_ptr<Worker>> workers_;
  Verdict violation_;
};

}  // namespace ringside::engine
