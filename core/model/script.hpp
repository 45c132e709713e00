#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ringside::core {

/// How an operation is written, such as "set ID pending". NAME stands for a name, and any other
/// word in capitals for a number.
struct OperationForm {
  OperationForm(auto code, std::string_view words, std::string_view meaning,
                std::uint64_t least = 0, std::uint64_t most = 0)
      : verb(static_cast<int>(code)), pattern(words), help(meaning), min(least), max(most) {}

  int verb;
  std::string_view pattern;
  std::string_view help;
  std::uint64_t min;
  std::uint64_t max;
};

struct Operation {
  int verb = 0;
  std::uint64_t number = 0;
  std::string name{};
  std::string text{};    ///< In its tidy form.
  std::string origin{};  ///< For error messages.

  [[nodiscard]] bool is(auto other) const { return verb == static_cast<int>(other); }
};

using Script = std::vector<Operation>;

/// In lower case, with one space between words, as an operation would have them.
[[nodiscard]] std::string tidy_words(std::string_view text);

/// Letter case and spacing do not matter. Throws BadInput.
[[nodiscard]] Operation parse_operation(const std::vector<OperationForm>& forms,
                                        std::string_view text, std::string_view origin = {});

struct ScriptLine {
  std::string text;
  std::string origin;
};

inline constexpr std::size_t longest_script = 10'000;

/// Semicolons, commas and line breaks part operations, and empty ones are skipped. Throws BadInput.
[[nodiscard]] Script parse_script(const std::vector<OperationForm>& forms,
                                  const std::vector<ScriptLine>& lines);

}  // namespace ringside::core
