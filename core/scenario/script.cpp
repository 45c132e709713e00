#include "scenario/script.hpp"

#include <charconv>
#include <format>
#include <iterator>
#include <optional>
#include <ranges>
#include <sstream>

#include "scenario/bad_input.hpp"
#include "scenario/joined.hpp"

namespace ringside::scenario {

namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

bool is_placeholder(const std::string& word) { return word != normalised(word); }

bool has_shape(const Words& pattern, const Words& words) {
  return std::ranges::equal(pattern, words, [](const auto& wanted, const auto& word) {
    return is_placeholder(wanted) || wanted == word;
  });
}

Operation fill_in(const OperationForm& form, const Words& words, std::string_view origin) {
  Operation operation{.verb = form.verb, .text = joined(words, " "), .origin = std::string(origin)};
  const Words pattern = words_of(form.pattern);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (pattern[i] == "NAME") {
      operation.name = word;
    } else if (is_placeholder(pattern[i])) {
      const char* end = word.data() + word.size();
      const auto parsed = std::from_chars(word.data(), end, operation.number);
      if (parsed.ec != std::errc{} || parsed.ptr != end || operation.number < form.min ||
          operation.number > form.max) {
        throw BadInput(origin,
                       std::format("in {}, {} must be a whole number from {} to {}",
                                   in_quotes(operation.text), pattern[i], form.min, form.max));
      }
    }
  }
  return operation;
}

}  // namespace

Operation parse_operation(const std::vector<OperationForm>& forms, std::string_view text,
                          std::string_view origin) {
  const Words words = words_of(normalised(text));
  Words same_verb;
  for (const OperationForm& form : forms) {
    const Words pattern = words_of(form.pattern);
    if (has_shape(pattern, words)) return fill_in(form, words, origin);
    if (!words.empty() && pattern.front() == words.front()) same_verb.emplace_back(form.pattern);
  }
  throw BadInput(origin,
                 unknown("operation", text,
                         same_verb.empty() ? names_of(forms, &OperationForm::pattern) : same_verb));
}

Script parse_script(const std::vector<OperationForm>& forms, const std::vector<ScriptLine>& lines) {
  Script script;
  for (const auto& [text, origin] : lines) {
    for (const auto part : std::views::split(text, ';')) {
      const std::string_view one(part.begin(), part.end());
      if (normalised(one).empty()) continue;
      if (script.size() == longest_script)
        throw BadInput(origin,
                       std::format("a script may have at most {} operations", longest_script));
      script.push_back(parse_operation(forms, one, origin));
    }
  }
  return script;
}

}  // namespace ringside::scenario
