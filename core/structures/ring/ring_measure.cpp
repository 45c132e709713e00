#include <deque>
#include <mutex>

#include "model/bad_input.hpp"
#include "model/scenario.hpp"
#include "structures/all.hpp"
#include "structures/ring/ring_workload.hpp"

namespace ringside::core {

namespace {

/// The baseline: one list of copies under one mutex, which a reader holds for its batch.
class LockedChannel {
 public:
  explicit LockedChannel(const RingLoad& load) : room_(load.capacity - 1), next_(load.readers) {}

  bool write(Bytes payload) {
    const std::scoped_lock lock(mutex_);
    for (; room_ < record_size(payload.size()); ++first_) {
      if (std::ranges::count(next_, first_) > 0) return false;
      room_ += record_size(messages_.front().size());
      messages_.pop_front();
    }
    room_ -= record_size(payload.size());
    messages_.emplace_back(payload.begin(), payload.end());
    return true;
  }

  std::size_t read(std::size_t reader, auto visit) {
    const std::scoped_lock lock(mutex_);
    const std::uint64_t from = std::exchange(next_[reader], first_ + messages_.size());
    std::for_each(messages_.begin() + static_cast<std::ptrdiff_t>(from - first_), messages_.end(),
                  visit);
    return next_[reader] - from;
  }

 private:
  std::mutex mutex_;
  std::deque<std::vector<std::byte>> messages_;
  std::uint64_t first_ = 0;
  std::size_t room_;
  std::vector<std::uint64_t> next_;
};

}  // namespace

Workload ring_workload(const Scenario& scenario, Contender contender) {
  const RingLoad load{scenario.size("capacity"), scenario.size("readers"),
                      scenario.size("payload_min"), scenario.size("payload_max")};
  if (record_size(load.payload_max) >= load.capacity) {
    throw BadInput(
        "", "every message must fit to be measured, but payload_max is {} and capacity is {}",
        load.payload_max, load.capacity);
  }
  return [load, contender,
          guard = scenario.choice<Guard>("guard")](std::chrono::nanoseconds duration) {
    if (contender == Contender::mutex) {
      LockedChannel channel(load);
      return time_ring(channel, load, duration);
    }
    RingChannel channel(load, guard);
    return time_ring(channel, load, duration);
  };
}

}  // namespace ringside::core
