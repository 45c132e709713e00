#pragma once

#include <algorithm>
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
    explicit Halt(Crew& crew) : crew_(crew) {
      for (const auto& worker : crew_.workers_) worker->hold();
      for (const auto& worker : crew_.workers_) worker->await_safe();
    }

    ~Halt() {
      for (const auto& worker : crew_.workers_) worker->let_go();
    }

    /// The thread begins when the halt ends. Throws std::system_error if it cannot be started.
    void hire(ThreadId id, Actor& actor, Orders orders) {
      const std::scoped_lock lock(crew_.mutex_);
      orders.stopped = crew_.violation_.has_value();
      crew_.workers_.push_back(std::make_unique<Worker>(id, actor, orders, crew_.priority_,
                                                        std::bind_front(&Crew::stop_for, &crew_)));
    }

    /// For a worker that is done.
    void forget(ThreadId id) {
      const std::scoped_lock lock(crew_.mutex_);
      std::erase_if(crew_.workers_, [id](const auto& worker) { return worker->id() == id; });
    }

    [[nodiscard]] std::vector<ThreadReport> reports() const {
      std::vector<ThreadReport> reports;
      for (const auto& worker : crew_.workers_) {
        reports.push_back(worker->report());
        reports.back().find_lock_holders(crew_.workers_);
      }
      return reports;
    }

   private:
    Crew& crew_;
    Alone alone_;
  };

  explicit Crew(Priority priority) : priority_(priority) {}
  /// Unwinds the workers from wherever they are, frozen or deadlocked, one at a time.
  ~Crew() {
    const Halt halt(*this);
    while (!workers_.empty()) workers_.pop_back();
  }

  [[nodiscard]] const std::vector<std::unique_ptr<Worker>>& workers() const { return workers_; }
  [[nodiscard]] Worker* find(ThreadId id) const {
    const auto found = std::ranges::find(workers_, id, &Worker::id);
    return found == workers_.end() ? nullptr : found->get();
  }

  void order_all(const std::function<void(Orders&)>& change) {
    for (const auto& worker : workers_) worker->order(change);
  }

  /// Stops every worker for good. Only the first violation is kept. Any thread may call it.
  void stop_for(Violation violation) {
    const std::scoped_lock lock(mutex_);
    if (violation_) return;
    violation_ = std::move(violation);
    order_all([](Orders& orders) { orders.stopped = true; });
  }

  [[nodiscard]] Verdict violation() const {
    const std::scoped_lock lock(mutex_);
    return violation_;
  }

 private:
  Priority priority_;
  mutable std::mutex mutex_;  // for the violation, and the list while a worker reports one
  std::vector<std::unique_ptr<Worker>> workers_;
  Verdict violation_;
};

}  // namespace ringside::engine
