/// Words for facts. Nothing but people reads them, so they can be changed freely.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/events/observer.hpp"

namespace ringside::core {

using engine::Fact;

enum class Tone : std::uint8_t { plain, trouble };

struct Phrase {
  std::string_view name;  ///< Of the fact. Lessons depend on it, and on the order of its values.
  /// `{0}` is the fact's first value, and after the last comes what it is about. `{0:a|b}` is "a"
  /// if that value is 0, and otherwise "b".
  std::string_view words;
  Tone tone = Tone::plain;
};

/// The first item whose `key` is `wanted`, or null.
[[nodiscard]] auto* item_with(const auto& items, auto key, const auto& wanted) {
  const auto found = std::ranges::find(items, wanted, key);
  return found == std::ranges::end(items) ? nullptr : std::to_address(found);
}
[[nodiscard]] std::string in_words(std::span<const Phrase> phrases, const Fact& fact);
/// As a lesson would write it, such as "raise-count(22, 0, 1)".
[[nodiscard]] std::string notation_of(const Fact& fact);
/// Those of what it is about included.
[[nodiscard]] std::vector<std::string> values_of(const Fact& fact);

/// The item of this name. A name that is not in the list does not compile.
template <class Item, std::size_t Size>
consteval Item listed(const Item (&items)[Size], std::string_view name) {
  const Item* found = std::ranges::find(items, name, &Item::name);
  return found != std::end(items) ? *found : throw std::invalid_argument("no such name");
}

/// Makes the facts that one list of phrases has words for.
template <const auto& Phrases>
struct Facts {
  struct Name {
    consteval Name(const char* name) : value(listed(Phrases, name).name) {}
    std::string_view value;
  };

  [[nodiscard]] static Fact of(Name name, const auto&... parts) {
    return Fact::of(name.value, parts...);
  }

  /// Says what an operation came to. At full speed it costs one branch, and is left out.
  static void note(Name name, const auto&... parts) {
    if (engine::watched()) tell(name, parts...);
  }

 private:
  [[gnu::cold, gnu::noinline]] static void tell(Name name, const auto&... parts) {
    engine::observer().note(of(name, parts...));
  }
};

}  // namespace ringside::core
