/// What a scenario's own code may tell the engine.
#pragma once

#include <format>
#include <optional>
#include <source_location>

#include "engine/observer.hpp"

namespace ringside::engine {

/// Reports an access that the caller is about to make, as a step of its own.
void step(const Access& access);

/// A step that is the scenario's and not the structure's, such as using a value.
inline void act(Label label, std::source_location where = std::source_location::current()) {
  if (watched()) step({.action = Action::act, .label = label, .where = where});
}

[[gnu::cold]] void tell(Tone tone, std::string_view format, std::format_args args);

/// An entry for the event list. At full speed it costs one branch, and is left out.
template <class... Args>
void note(Tone tone, std::format_string<const Args&...> format, const Args&... args) {
  if (watched()) tell(tone, format.get(), std::make_format_args(args...));
}

/// Stops the run. It returns only once the run is abandoned, and what follows must be harmless.
template <class... Args>
[[gnu::cold, gnu::noinline]] void fail(const char* kind, std::optional<Label> place,
                                       std::format_string<const Args&...> format,
                                       const Args&... args) {
  observer().fail({kind, std::vformat(format.get(), std::make_format_args(args...)), place});
}

/// Whether to leave out a step that the library has gained since format 1.
[[nodiscard]] inline bool as_in_format_1() { return watched() && observer().as_in_format_1; }

/// For a check that must know what had happened when a step began. The search runs `action` with
/// that step; a real thread runs it now.
template <class Action>
void as_next_step_begins(Action action) {
  if (watched()) return observer().at_next_step(action);
  action();
}

}  // namespace ringside::engine
