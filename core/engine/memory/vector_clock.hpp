#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>

namespace ringside::engine {

/// For each thread, how much of its past is known to have happened.
class VectorClock {
 public:
  [[nodiscard]] std::uint32_t operator[](std::size_t thread) const {
    return thread < times_.size() ? times_[thread] : 0;
  }
  void set(std::size_t thread, std::uint32_t time) {
    if (thread >= times_.size()) times_.resize(thread + 1);
    times_[thread] = time;
  }
  void raise(std::size_t thread, std::uint32_t time) {
    set(thread, std::max((*this)[thread], time));
  }
  [[nodiscard]] bool is_empty() const { return times_.empty(); }
  bool operator==(const VectorClock&) const = default;
  void join(const VectorClock& other) {
    if (other.times_.size() > times_.size()) times_.resize(other.times_.size());
    for (std::size_t i = 0; i < other.times_.size(); ++i)
      times_[i] = std::max(times_[i], other.times_[i]);
  }
  /// The greatest time that this has and `known` lacks, or 0.
  [[nodiscard]] std::uint32_t latest_beyond(const VectorClock& known) const {
    std::uint32_t latest = 0;
    for (std::size_t i = 0; i < times_.size(); ++i) {
      if (times_[i] > known[i]) latest = std::max(latest, times_[i]);
    }
    return latest;
  }

 private:
  boost::container::small_vector<std::uint32_t, 4> times_;
};

}  // namespace ringside::engine
