#include "engine/live/crew.hpp"

#include <algorithm>

namespace ringside::engine {

Crew::Halt::Halt(Crew& crew) : crew_(crew) {
  for (const auto& worker : crew_.workers_) worker->hold();
  for (const auto& worker : crew_.workers_) worker->await_safe();
}

Crew::Halt::~Halt() {
  for (const auto& worker : crew_.workers_) worker->let_go();
}

void Crew::Halt::hire(ThreadId id, Actor& actor, const Orders& orders) {
  Crew& crew = crew_;
  const std::scoped_lock lock(crew.mutex_);
  Orders first_orders = orders;
  first_orders.stopped = crew.violation_.has_value();
  crew.workers_.push_back(
      std::make_unique<Worker>(id, actor, first_orders, crew.priority_,
                               [&crew](Violation found) { crew.stop_for(std::move(found)); }));
}

void Crew::Halt::forget(ThreadId id) {
  const std::scoped_lock lock(crew_.mutex_);
  std::erase_if(crew_.workers_, [id](const auto& worker) { return worker->id() == id; });
}

std::vector<ThreadReport> Crew::Halt::reports() const {
  std::vector<ThreadReport> reports;
  reports.reserve(crew_.workers_.size());
  for (const auto& worker : crew_.workers_) {
    reports.push_back(worker->report());
    reports.back().find_lock_holders(crew_.workers_);
  }
  return reports;
}

Crew::~Crew() {
  const Halt halt(*this);
  while (!workers_.empty()) workers_.pop_back();
}

Worker* Crew::find(ThreadId id) const {
  const auto found = std::ranges::find(workers_, id, &Worker::id);
  return found == workers_.end() ? nullptr : found->get();
}

void Crew::order_all(const std::function<void(Orders&)>& change) {
  for (const auto& worker : workers_) worker->order(change);
}

void Crew::stop_for(Violation violation) {
  const std::scoped_lock lock(mutex_);
  if (violation_) return;
  violation_ = std::move(violation);
  order_all([](Orders& orders) { orders.stopped = true; });
}

Verdict Crew::violation() const {
  const std::scoped_lock lock(mutex_);
  return violation_;
}

}  // namespace ringside::engine
