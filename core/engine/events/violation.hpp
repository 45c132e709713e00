#pragma once

#include <array>
#include <optional>
#include <source_location>
#include <string>

#include "engine/events/access.hpp"

namespace ringside::engine {

struct ViolationKind {
  std::string_view name;  ///< As files and the command line have it.

  bool operator==(const ViolationKind&) const = default;
};

inline constexpr ViolationKind deadlock_kind{"deadlock"};
inline constexpr ViolationKind data_race_kind{"data-race"};
inline constexpr ViolationKind exception_kind{"exception"};
inline constexpr std::array violations_of_any_run{deadlock_kind, data_race_kind, exception_kind};
inline constexpr ViolationKind use_after_free_kind{"use-after-free"};
inline constexpr ViolationKind double_free_kind{"double-free"};

/// A promise that was broken.
struct Violation {
  ViolationKind kind;
  std::string message;           ///< For people only.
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

}  // namespace ringside::engine
