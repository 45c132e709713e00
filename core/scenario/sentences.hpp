/// Steps and waits in plain words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/thread_report.hpp"
#include "scenario/cast.hpp"
#include "scenario/world.hpp"

namespace ringside::scenario {

/// Whether the step's line is in a function of this name.
[[nodiscard]] bool is_in(const engine::Access& access, std::string_view function);

/// "raises the count at offset 37 from 0 to 1".
[[nodiscard]] std::string predicate_of(const Structure& structure, const engine::Access& access);

/// "1 record", "2 records".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// Puts a run's threads and steps into words.
struct Narrator {
  const Structure& structure;
  World& world;
  const Cast& cast;

  [[nodiscard]] StepView step(const engine::Step& step) const;
  [[nodiscard]] ThreadView thread(const engine::ThreadReport& report,
                                  std::string_view activity) const;
  /// Says who waits for what.
  [[nodiscard]] engine::Violation deadlock(const std::vector<engine::ThreadReport>& reports) const;

 private:
  [[nodiscard]] std::string waiting(const engine::ThreadReport& report) const;
};

}  // namespace ringside::scenario
