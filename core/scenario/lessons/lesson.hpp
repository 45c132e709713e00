#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace ringside::scenario {

/// Something about the real state that a page waits for.
struct Condition {
  enum class Kind : std::uint8_t {
    violation,
    finished,
    outcome,
    setting,
    growth,
    said,
    status,
    event,
    frozen,
    thawed
  };
  Kind kind;
  std::string text{};
  std::string value{};
};

/// One thing that "Show me" does.
struct Move {
  enum class Kind : std::uint8_t { step, finish, run, fail, trouble, set, mode, measure };
  Kind kind;
  std::string text{};
  std::string value{};
};

struct Page {
  std::string text;
  std::optional<Scenario> scenario{};  ///< Opened as the page begins.
  std::string mode{};
  std::optional<int> steps_per_second{};
  std::string point{};  ///< Words from the tooltip of the part of the picture to point at.

  std::vector<std::string> choices{};  ///< Of a prediction.
  std::size_t answer = 0;
  std::vector<Condition> until{};
  std::vector<std::string> hints{};
  std::vector<Move> show_me{};
  std::optional<Scenario>
      solved{};  ///< What "Show me" opens, where the student writes the scripts.
  std::optional<std::size_t> par{};

  std::string after{};  ///< Said once it is answered, or done.
};

struct Lesson {
  std::string name;
  std::string title;
  std::vector<Page> pages;
};

/// In the order in which they build on each other.
[[nodiscard]] std::vector<std::string> built_in_lesson_names();

/// A built-in lesson, or a file that has pages. Empty if it is neither. Throws BadInput.
[[nodiscard]] std::optional<Lesson> load_lesson(const std::string& name_or_path);
[[nodiscard]] Lesson parse_lesson(std::string_view toml, const std::string& name);

/// Break it, repair it, and have Explore judge the repair. Its par and its hints come from a
/// search.
[[nodiscard]] Lesson challenge_for(const std::string& flaw);

}  // namespace ringside::scenario
