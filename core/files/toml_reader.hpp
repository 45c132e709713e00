#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/script.hpp"

namespace ringside::core {

/// "file:line".
[[nodiscard]] std::string origin_of(const toml::node& node);

/// Throws BadInput.
[[nodiscard]] toml::table parse_toml(std::string_view text, const std::string& name);

/// In quotes, as TOML has it.
[[nodiscard]] std::string toml_text(const std::string& text);
[[nodiscard]] std::string toml_list(const std::vector<std::string>& texts);

/// A TOML table whose keys are known. Letter case does not matter. An unknown key or a value of the
/// wrong type is a BadInput that gives the line.
class TableReader {
 public:
  /// What to say of a key that belongs in another table.
  using Elsewhere = std::map<std::string, std::string, std::less<>>;

  TableReader(const toml::table& table, const std::vector<std::string>& allowed_keys,
              const Elsewhere& elsewhere = {});

  [[nodiscard]] const toml::node* find(std::string_view key) const;
  /// Of the key, or of the table if the key is absent.
  [[nodiscard]] std::string origin(std::string_view key = {}) const;

  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  /// A number, a word or a truth value, as it would be typed on the command line.
  [[nodiscard]] std::optional<std::string> scalar(std::string_view key) const;
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view key, std::int64_t min,
                                                   std::int64_t max) const;
  [[nodiscard]] std::vector<ScriptLine> texts(std::string_view key) const;
  [[nodiscard]] const toml::table* table(std::string_view key) const;
  [[nodiscard]] std::vector<const toml::table*> tables(std::string_view key) const;

 private:
  const toml::table& table_;
  std::map<std::string, const toml::node*, std::less<>> nodes_;
};

}  // namespace ringside::core
