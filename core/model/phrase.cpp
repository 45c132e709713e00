#include "model/phrase.hpp"

#include <array>
#include <format>

#include "model/wording.hpp"

namespace ringside::core {

struct Blank {
  std::string text;
  std::uint64_t number = 0;
};

}  // namespace ringside::core

template <>
struct std::formatter<ringside::core::Blank> {
  std::string_view choices;

  constexpr auto parse(auto& context) {
    choices = {context.begin(), std::ranges::find(context, '}')};
    return context.begin() + choices.size();
  }
  auto format(const ringside::core::Blank& blank, auto& context) const {
    std::string_view rest = choices;
    for (auto n = blank.number; n > 0 && rest.contains('|'); --n)
      rest.remove_prefix(rest.find('|') + 1);
    const std::string_view text = choices.empty() ? blank.text : rest.substr(0, rest.find('|'));
    return std::ranges::copy(text, context.out()).out;
  }
};

namespace ringside::core {

namespace {

Blank blank_for(const Fact::Value& value) {
  const auto* number = std::get_if<std::uint64_t>(&value);
  return number != nullptr ? Blank{std::to_string(*number), *number} : Blank{std::get<1>(value)};
}

}  // namespace

std::string in_words(std::span<const Phrase> phrases, const Fact& fact) {
  const Phrase* phrase = item_with(phrases, &Phrase::name, fact.name);
  if (phrase == nullptr) return {};
  std::array<Blank, 5> blanks;
  std::size_t filled = 0;
  for (const Fact::Value& value : fact.values) blanks.at(filled++) = blank_for(value);
  for (const Fact& other : fact.about) blanks.at(filled++) = {in_words(phrases, other)};
  const auto& [a, b, c, d, e] = blanks;
  return std::vformat(phrase->words, std::make_format_args(a, b, c, d, e));
}

std::vector<std::string> values_of(const Fact& fact) {
  std::vector<std::string> values;
  for (const Fact::Value& value : fact.values) values.push_back(blank_for(value).text);
  for (const Fact& other : fact.about) values.append_range(values_of(other));
  return values;
}

std::string notation_of(const Fact& fact) {
  const std::string values = joined(values_of(fact), ", ");
  return values.empty() ? std::string(fact.name) : std::format("{}({})", fact.name, values);
}

}  // namespace ringside::core
