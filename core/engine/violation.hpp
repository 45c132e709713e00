#pragma once

#include <optional>
#include <source_location>
#include <string>

#include "engine/access.hpp"

namespace ringside::engine {

/// A promise that was broken.
struct Violation {
  std::string kind;  ///< A short name that scripts can match, such as "deadlock".
  std::string message;
  std::optional<Label> place{};  ///< The part of the structure to mark in the picture.
  ThreadId thread{};             ///< Who found it, if a thread did.
  std::source_location where{};  ///< That thread's last step.
  /// Wrong, but no user has been harmed yet. A search prefers a run that shows the harm.
  bool latent = false;

  /// For one found just after this step. Unless it has a place, that is the step's variable.
  void follows(const Access& step) {
    where = step.where;
    place = place.value_or(step.label);
  }
};

using Verdict = std::optional<Violation>;

[[nodiscard]] inline Violation latent(Violation violation) {
  violation.latent = true;
  return violation;
}

inline constexpr const char* data_race_kind = "data-race";

}  // namespace ringside::engine
