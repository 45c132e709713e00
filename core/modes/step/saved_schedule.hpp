/// Finds the run that a saved schedule stands for, whatever the library's steps have become.
#pragma once

#include <optional>
#include <string>

#include "engine/search/execution.hpp"
#include "modes/explore/stage.hpp"

namespace ringside::core {

/// Where a saved schedule is no run of its scenario, as one of the two was edited.
struct Misfit {
  std::size_t step;  ///< How many steps did fit.
  std::string cause;

  [[nodiscard]] std::string sentence() const;
};

/// How today's run stands to the one that was saved.
enum class Refit : std::uint8_t {
  not_needed,
  same_end,
  same_story,
  fault_was_fixed,  ///< A thread in it waited for itself, as none does now.
  other_end,
};

/// Empty if none was needed.
[[nodiscard]] std::string_view sentence_for(Refit refit);

struct Fit {
  engine::Schedule schedule;
  std::optional<Misfit> misfit{};
  Refit refit = Refit::not_needed;
  bool was_cut_short = false;  ///< A search might have found a better one.
};

/// A run that cannot be retold is searched for, which can take seconds, unless a stop is requested.
[[nodiscard]] Fit fit_saved_schedule(const Play& play, const std::stop_token& stop = {});

/// A step's name in a saved run, such as "load start".
[[nodiscard]] std::string step_name(const engine::Access& access);

}  // namespace ringside::core
