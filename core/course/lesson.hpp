#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "course/watcher.hpp"

namespace ringside::core {

class StepRun;

/// One thing that "Show me" does.
struct Move {
  enum class Kind : std::uint8_t { step, finish, run, fail, trouble, set, mode, measure };
  Kind kind;
  std::string thread{};
  std::optional<until::Seen> until{};  ///< Without it, `step` takes one.
  std::size_t trouble = 0;
  until::Setting setting{};
  ModeId mode{};

  /// For `step`, `finish` and `run`. Any other does nothing here.
  void make_in(StepRun& run) const;
};

/// A part of the picture: by its name, or in format 1 by words from its tooltip.
struct Pointer {
  std::string text;
  bool is_words = false;
};

struct Page {
  /// Whether what it waits for is known to be possible. A page that waits for words, or in format 1
  /// shows steps, was written for the library's steps as they were then.
  enum class Fit : std::uint8_t { current, doubtful, impossible };

  std::string text;
  std::optional<Scenario> scenario{};  ///< Opened as the page begins.
  std::optional<ModeId> mode{};
  std::optional<int> steps_per_second{};
  Pointer point{};

  std::vector<std::string> choices{};  ///< Of a prediction.
  std::size_t answer = 0;
  std::vector<Condition> until{};
  Fit fit = Fit::current;
  std::vector<std::string> hints{};
  std::vector<Move> show_me{};
  std::optional<Scenario> solved{};  ///< For "Show me", where the student writes the scripts.
  std::optional<std::size_t> par{};

  std::string after{};  ///< Said once it is answered, or done.
};

struct Lesson {
  std::string name;
  std::string title;
  std::vector<Page> pages;
};

/// A built-in lesson, or a file that has pages. Empty if it is neither. Throws BadInput.
[[nodiscard]] std::optional<Lesson> load_lesson(const std::string& name_or_path);
[[nodiscard]] Lesson parse_lesson(std::string_view toml, const std::string& name);

/// Break it, repair it, and have Explore judge the repair. Its par and its hints come from a
/// search.
[[nodiscard]] Lesson challenge_for(const std::string& flaw);

}  // namespace ringside::core
