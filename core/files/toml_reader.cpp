#include "files/toml_reader.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "model/bad_input.hpp"
#include "model/wording.hpp"

namespace ringside::core {

namespace {

// toml++ limits nested values, but builds and frees a table for each dot in a key by recursion.
constexpr std::ptrdiff_t most_dots = 1000;

std::string origin_of(const toml::source_region& region) {
  return std::format("{}:{}", region.path ? *region.path : "", std::max(region.begin.line, 1U));
}

/// The length of the string or comment that the text begins with, or 0.
std::size_t length_of_quoted(std::string_view text) {
  const char quote = text.front();
  if (quote == '#') return std::min(text.find('\n'), text.size());
  if (quote != '"' && quote != '\'') return 0;
  const std::size_t quotes = text.starts_with(std::string(3, quote)) ? 3 : 1;
  for (std::size_t at = quotes; at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (quotes == 1 && (text[at] == quote || text[at] == '\n')) {
      return at + 1;
    } else if (text.substr(at, 3) == text.substr(0, 3) && quotes == 3) {
      return std::min(text.find_first_not_of(quote, at), text.size());
    }
  }
  return text.size();
}

/// Refuses what toml++ would crash on or misname, and makes odd spaces plain.
std::string checked_outside_quotes(std::string_view text, const std::string& name) {
  std::string tidy;
  const auto refusal = [&](std::string_view cause) {
    return BadInput(std::format("{}:{}", name, std::ranges::count(tidy, '\n') + 1), cause);
  };
  for (std::ptrdiff_t dots = 0; !text.empty();) {
    if (text.front() == '.' && ++dots > most_dots)
      throw refusal(std::format("a file may have at most {} dots outside quotes", most_dots));
    for (const std::string_view curly : {"“", "”", "„", "‘", "’", "«", "»"}) {
      if (text.starts_with(curly))
        throw refusal(std::format(R"({} is a curly quote; TOML needs the straight one, ")", curly));
    }
    const std::size_t odd = odd_space_at(text);
    const std::size_t length = std::max({odd, length_of_quoted(text), std::size_t{1}});
    tidy += odd > 0 ? " " : text.substr(0, length);
    text.remove_prefix(length);
  }
  return tidy;
}

}  // namespace

std::string origin_of(const toml::node& node) { return origin_of(node.source()); }

toml::table parse_toml(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw BadInput(name, "the file is UTF-16; save it as UTF-8");
  }
  const std::string tidy = checked_outside_quotes(text, name);
  try {
    return toml::parse(tidy, std::string_view(name));
  } catch (const toml::parse_error& error) {
    throw BadInput(std::format("{}:{}", name, error.source().begin.line), "not valid TOML: {}{}",
                   error.description(),
                   error.description().ends_with("value type") ? "; text needs quotes" : "");
  }
}

std::string toml_text(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_list(const std::vector<std::string>& texts) {
  return std::format("[{}]", joined(names_of(texts, toml_text), ", "));
}

TableReader::TableReader(const toml::table& table, const std::vector<std::string>& allowed_keys,
                         const Elsewhere& elsewhere)
    : table_(table) {
  for (const auto& [key, node] : table) {
    const std::string name = normalised(key.str());
    if (!std::ranges::contains(allowed_keys, name)) {
      const auto advice = elsewhere.find(name);
      throw BadInput(origin_of(key.source()), advice != elsewhere.end()
                                                  ? advice->second
                                                  : unknown("key", key.str(), allowed_keys));
    }
    if (!nodes_.emplace(name, &node).second) {
      throw BadInput(origin_of(key.source()), "'{}' is given twice, in different letter case",
                     name);
    }
  }
}

const toml::node* TableReader::find(std::string_view key) const {
  const auto found = nodes_.find(key);
  return found == nodes_.end() ? nullptr : found->second;
}

std::string TableReader::origin(std::string_view key) const {
  const toml::node* node = find(key);
  return origin_of(node == nullptr ? table_ : *node);
}

std::optional<std::string> TableReader::text(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) throw BadInput(origin(key), "{} must be text in quotes", key);
  return node->value<std::string>();
}

std::optional<std::string> TableReader::scalar(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (const auto* whole = node->as_integer()) return std::to_string(whole->get());
  if (const auto* truth = node->as_boolean()) return truth->get() ? "on" : "off";
  if (node->is_string()) return node->value<std::string>();
  throw BadInput(origin(key), "{} must be a whole number, or a word in quotes", key);
}

std::optional<std::int64_t> TableReader::number(std::string_view key, std::int64_t min,
                                                std::int64_t max) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  const auto value = node->value_exact<std::int64_t>();
  if (!value || *value < min || *value > max) {
    throw BadInput(origin(key), "{} must be a whole number from {} to {}", key, min, max);
  }
  return value;
}

std::vector<ScriptLine> TableReader::texts(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  const auto wrong = [key](const toml::node& at) {
    return BadInput(origin_of(at), R"({} must be a list of texts, such as ["a", "b"])", key);
  };
  if (node->is_string()) return {{node->as_string()->get(), origin_of(*node)}};
  if (!node->is_array()) throw wrong(*node);
  std::vector<ScriptLine> texts;
  for (const toml::node& item : *node->as_array()) {
    if (!item.is_string()) throw wrong(item);
    texts.push_back({item.as_string()->get(), origin_of(item)});
  }
  return texts;
}

const toml::table* TableReader::table(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return nullptr;
  if (!node->is_table()) throw BadInput(origin(key), "write {0} as [{0}]", key);
  return node->as_table();
}

std::vector<const toml::table*> TableReader::tables(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array_of_tables()) {
    throw BadInput(origin(key), "write each {0} as [[{0}]]", key);
  }
  std::vector<const toml::table*> tables;
  for (const toml::node& item : *node->as_array()) tables.push_back(item.as_table());
  return tables;
}

}  // namespace ringside::core
