#include "model/bad_input.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <numeric>

#include "model/wording.hpp"

namespace ringside::core {

namespace {

constexpr std::size_t longest_quote = 60;
constexpr std::size_t most_names_listed = 16;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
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

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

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

std::size_t odd_space_at(std::string_view text) {
  // No-break, thin, ideographic and zero-width spaces, as pasted from a slide or a web page.
  static constexpr std::array<std::string_view, 16> spaces{
      "\u00A0", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
      "\u2007", "\u2008", "\u2009", "\u200A", "\u200B", "\u202F", "\u3000", "\uFEFF"};
  if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80) return 0;
  const auto* found =
      std::ranges::find_if(spaces, [=](auto each) { return text.starts_with(each); });
  return found == spaces.end() ? 0 : found->size();
}

std::string trimmed(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t odd = odd_space_at(text);
    plain += odd > 0 ? ' ' : text.front();
    text.remove_prefix(std::max<std::size_t>(odd, 1));
  }
  constexpr std::string_view blanks = " \t\r\n";
  plain.erase(plain.find_last_not_of(blanks) + 1);
  return plain.erase(0, plain.find_first_not_of(blanks));
}

std::string normalised(std::string_view text) {
  std::string result = trimmed(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::optional<std::int64_t> parse_number(const std::string& text, Unit unit) {
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc{}) return std::nullopt;
  const std::string suffix = normalised({parsed.ptr, end});
  if (suffix.empty()) return value;
  static const std::map<std::string, int> shifts{{"b", 0}, {"kib", 10}, {"mib", 20}, {"gib", 30}};
  const auto shift = shifts.find(suffix);
  if (unit != Unit::bytes || shift == shifts.end()) return std::nullopt;
  const bool overflows = __builtin_mul_overflow(value, std::int64_t{1} << shift->second, &value);
  return overflows ? std::nullopt : std::optional(value);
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
  const auto remoteness = [&](const std::string& name) {
    const std::string plain = normalised(name);
    const bool overlap = std::min(typed.size(), plain.size()) > 2 &&
                         (plain.contains(typed) || typed.starts_with(plain));
    // An operation is known by its first word.
    const bool same_verb =
        plain.contains(' ') && edit_distance(first_word(typed), first_word(plain)) <= 2;
    return std::pair(!overlap && !same_verb, edit_distance(typed, plain));
  };
  const std::string& nearest = *std::ranges::min_element(allowed, {}, remoteness);
  // A guess that is far from what was typed would only mislead.
  const auto [is_unrelated, edits] = remoteness(nearest);
  const bool guesses = !is_unrelated || edits <= std::max<std::size_t>(
                                                     2, std::max(typed.size(), nearest.size()) / 2);
  message += guesses ? std::format("; did you mean '{}'?", nearest) : ".";
  if (allowed.size() > (guesses ? most_names_listed : 2 * most_names_listed)) return message;
  return message + std::format(" Allowed: {}", joined(allowed, ", "));
}

}  // namespace ringside::core
