#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scenario/frame.hpp"
#include "scenario/lessons/lesson.hpp"

namespace ringside::scenario {

/// Decides from the real state whether the student has done what a page asks.
class Watcher {
 public:
  explicit Watcher(std::vector<Condition> conditions = {}) : conditions_(std::move(conditions)) {}

  /// `outcome` is what Explore or Measure came to. Returns whether every condition holds now.
  [[nodiscard]] bool sees_it_done(const Scenario& scenario, const Frame* frame,
                                  std::string_view outcome);

 private:
  [[nodiscard]] bool holds_in(const Condition& condition, const Frame& frame) const;

  std::vector<Condition> conditions_;
  std::optional<Frame> first_;  // in which all but the counters' conditions held
};

}  // namespace ringside::scenario
