#include "scenario/bad_input.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "scenario/joined.hpp"

namespace ringside::scenario {

namespace {

constexpr std::size_t longest_quote = 60;
constexpr std::size_t most_names_listed = 16;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return text;
}

}  // namespace

BadInput::BadInput(std::string_view origin, std::string_view cause)
    : std::runtime_error(
          on_one_line(origin.empty() ? std::string(cause) : std::format("{}: {}", origin, cause))),
      origin_(origin),
      cause_(on_one_line(std::string(cause))) {}

std::string normalised(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  std::string result(text.substr(0, text.find_last_not_of(blanks) + 1));
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_quote) return std::format("'{}'", text);
  std::size_t end = longest_quote;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;  // inside UTF-8
  return std::format("'{}...'", text.substr(0, end));
}

std::string unknown(std::string_view what, std::string_view given,
                    const std::vector<std::string>& allowed) {
  std::string message = std::format("unknown {} {}", what, in_quotes(given));
  if (allowed.empty()) return message + "; there are none here";
  const std::string typed = normalised(given.substr(0, longest_quote));
  const auto nearest = std::ranges::min_element(allowed, {}, [&](const std::string& name) {
    const bool has_it = typed.size() > 2 && normalised(name).find(typed) != std::string::npos;
    return std::pair(!has_it, edit_distance(typed, normalised(name)));
  });
  message += std::format("; did you mean '{}'?", *nearest);
  if (allowed.size() > most_names_listed) return message;
  return message + std::format(" Allowed: {}", joined(allowed, ", "));
}

}  // namespace ringside::scenario
