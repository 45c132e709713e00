#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/events/access.hpp"

namespace ringside::engine {

/// Picks out a kind of step.
struct StepPattern {
  std::string_view variable;
  std::optional<Action> action;  ///< Empty for any that changes the variable.

  [[nodiscard]] bool matches(const Access& access) const {
    return access.is(variable) &&
           (action ? access.action == action : access.action != Action::load);
  }
};

/// What a worker has been told. It looks at these at each safepoint.
struct Orders {
  bool paused = false;
  bool frozen = false;
  bool may_step = false;  ///< One step, though paused or frozen.
  std::optional<StepPattern> freeze_at;

  std::chrono::nanoseconds step_time{};  ///< Zero is flat out.
  double rest_steps = 0;                 ///< In slow motion, the usual rest between operations.
  std::chrono::milliseconds delay{};     ///< Between operations, at any speed.
  bool slowed = false;                   ///< Rests for the time of many steps between operations.
  std::uint64_t hurry = 0;               ///< Operations to do flat out, whatever the pace.

  bool gather = false;    ///< Wait before the next operation, so that all come to rest.
  bool time_out = false;  ///< End the sleep in progress.
  bool leave = false;     ///< Finish the operation, give everything back and end.
  bool stopped = false;   ///< By a violation. Nothing overrides it.

  [[nodiscard]] bool need_watching() const {
    return paused || frozen || freeze_at || step_time.count() > 0 || delay.count() > 0 || slowed ||
           hurry > 0 || gather || leave || stopped;
  }
};

}  // namespace ringside::engine
