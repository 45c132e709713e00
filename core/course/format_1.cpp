#include "course/format_1.hpp"

#include <algorithm>
#include <ranges>

#include "files/scenario_file.hpp"
#include "files/source_text.hpp"
#include "files/toml_reader.hpp"
#include "model/bad_input.hpp"

namespace ringside::core::format_1 {

namespace {

const toml::table& file() {
  static const auto table = parse_toml(embedded_text("resources/format-1-words.toml"), "");
  return table;
}

const std::vector<Phrase>& phrases() {
  static const std::vector<Phrase> all = [] {
    std::vector<Phrase> read;
    for (const auto& [name, words] : *file()["facts"].as_table())
      read.push_back({name.str(), words.as_string()->get()});
    return read;
  }();
  return all;
}

bool is_letter(char each) { return each >= 'a' && each <= 'z'; }

}  // namespace

std::string words_for(const Fact& fact) { return in_words(phrases(), fact); }

std::string label_of(const Trouble& trouble) {
  return file()["troubles"][trouble.id].value_or(std::string(trouble.label));
}

bool could_be_said(std::string_view text, const Scenario& scenario) {
  std::string known = to_toml(scenario) + file()["names"].value_or("");
  for (const Phrase& phrase : phrases()) {
    if (item_with(scenario.structure->phrases, &Phrase::name, phrase.name) != nullptr)
      known += phrase.words;
  }
  known = normalised(known);
  const auto in_one_word = [](char a, char b) { return is_letter(a) && is_letter(b); };
  return std::ranges::all_of(text | std::views::chunk_by(in_one_word), [&](auto word) {
    return !is_letter(word.front()) || known.contains(std::string_view(word));
  });
}

}  // namespace ringside::core::format_1
