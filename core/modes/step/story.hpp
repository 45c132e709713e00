/// Writes down what a run came to, and knows another run that comes to the same.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/search/execution.hpp"
#include "modes/explore/stage.hpp"

namespace ringside::core {

[[nodiscard]] Story story_of(const Play& play, const engine::Schedule& schedule);

/// Whether a run has the results and the end of the story that a play was saved with.
class TellsStory {
 public:
  explicit TellsStory(const Play& play);

  [[nodiscard]] bool operator()(const engine::Execution& run) const;

 private:
  /// By the thread's name.
  using Results = std::map<std::string, std::vector<std::string>>;

  const Play& play_;
  Results wanted_;
};

}  // namespace ringside::core
