#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "engine/events/digest.hpp"

namespace ringside::engine {

/// What a step did, or an operation came to. The words for it are chosen last, and elsewhere.
struct Fact {
  using Value = std::variant<std::uint64_t, std::string>;

  std::string_view name;
  std::vector<Value> values{};
  std::vector<Fact> about{};  ///< At most one: the lock that is taken, say.

  /// Each part is a number, an enum, a name or another fact.
  template <class... Parts>
  [[nodiscard]] static Fact of(std::string_view name, const Parts&... parts) {
    Fact fact{name};
    (fact.add(parts), ...);
    return fact;
  }

  bool operator==(const Fact&) const = default;

 private:
  void add(const Fact& other) { about.push_back(other); }
  void add(std::string_view text) { values.emplace_back(std::string(text)); }
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    values.emplace_back(static_cast<std::uint64_t>(number));
  }
};

template <>
struct Digester<Fact> {
  static std::uint64_t of(const Fact& fact) {
    std::uint64_t sum = std::hash<std::string_view>()(fact.name);
    for (const Fact::Value& value : fact.values) sum = digest(sum, std::hash<Fact::Value>()(value));
    for (const Fact& other : fact.about) sum = digest(sum, of(other));
    return sum;
  }
};

}  // namespace ringside::engine
