#include "model/script.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>
#include <sstream>
#include <utility>

#include "model/bad_input.hpp"
#include "model/wording.hpp"

namespace ringside::core {

namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

bool is_placeholder(const std::string& word) { return word != normalised(word); }

/// What stands in the place of the pattern's placeholder, if the words have its shape. A name or a
/// size may be several words.
std::optional<std::string> argument_in(const Words& pattern, const Words& words) {
  const auto place = std::ranges::find_if(pattern, is_placeholder);
  if (place == pattern.end())
    return pattern == words ? std::optional<std::string>("") : std::nullopt;
  const bool may_be_longer = *place == "NAME" || (*place == "BYTES" && words.size() == 3);
  if (words.size() < pattern.size() || (words.size() > pattern.size() && !may_be_longer)) return {};
  const auto first = words.begin() + (place - pattern.begin());
  const auto last = words.end() - (pattern.end() - place - 1);
  const bool fits = std::equal(pattern.begin(), place, words.begin()) &&
                    std::equal(place + 1, pattern.end(), last);
  return fits ? std::optional(joined(std::ranges::subrange(first, last), " ")) : std::nullopt;
}

Operation fill_in(const OperationForm& form, const std::string& argument, std::string_view typed,
                  std::string_view origin) {
  Operation operation{.verb = form.verb, .origin = std::string(origin)};
  Words tidy = words_of(form.pattern);
  for (std::string& word : tidy) {
    if (word == "NAME") {
      word = operation.name = argument;
    } else if (is_placeholder(word)) {
      const auto number = parse_number(argument, word == "BYTES" ? Unit::bytes : Unit::none);
      if (!number || std::cmp_less(*number, form.min) || std::cmp_greater(*number, form.max)) {
        throw BadInput(origin, "in {}, {} must be a whole number from {} to {}",
                       in_quotes(trimmed(typed)), word, form.min, form.max);
      }
      operation.number = static_cast<std::uint64_t>(*number);
      word = std::to_string(*number);
    }
  }
  operation.text = joined(tidy, " ");
  return operation;
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty() && parts.size() <= longest_script) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    if (!trimmed(part).empty()) parts.push_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

/// Commas and line breaks part operations too, unless the comma is in a listener's name.
Script parse_list(const std::vector<OperationForm>& forms, std::string_view text,
                  std::string_view origin) {
  Script list;
  try {
    for (const std::string_view part : parts_of(text, ",\r\n"))
      list.push_back(parse_operation(forms, part, origin));
  } catch (const BadInput&) {
    const Words words = words_of(normalised(text));
    const bool may_be_one = words.size() == 2 || (words.size() == 3 && !words[1].ends_with(','));
    if (list.size() != 1 || list.front().name.empty() || !may_be_one) throw;
    return {parse_operation(forms, text, origin)};
  }
  return list;
}

}  // namespace

std::string tidy_words(std::string_view text) { return joined(words_of(normalised(text)), " "); }

Operation parse_operation(const std::vector<OperationForm>& forms, std::string_view text,
                          std::string_view origin) {
  const Words words = words_of(normalised(text));
  Words same_verb;
  // Backwards, as "remove NAME nowait" comes after the "remove NAME" that would swallow it.
  for (const OperationForm& form : forms | std::views::reverse) {
    const Words pattern = words_of(form.pattern);
    if (const auto argument = argument_in(pattern, words))
      return fill_in(form, *argument, text, origin);
    if (!words.empty() && pattern.front() == words.front())
      same_verb.emplace(same_verb.begin(), form.pattern);
  }
  throw BadInput(origin,
                 unknown("operation", trimmed(text),
                         same_verb.empty() ? names_of(forms, &OperationForm::pattern) : same_verb));
}

Script parse_script(const std::vector<OperationForm>& forms, const std::vector<ScriptLine>& lines) {
  Script script;
  for (const auto& [text, origin] : lines) {
    for (const std::string_view part : parts_of(text, ";")) {
      script.append_range(parse_list(forms, part, origin) | std::views::as_rvalue);
      if (script.size() > longest_script)
        throw BadInput(origin, "a script may have at most {} operations", longest_script);
    }
  }
  return script;
}

}  // namespace ringside::core
