#pragma once

#include <cstdint>
#include <format>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ringside::core {

/// Something wrong in what the user gave. The message is one line, and names the cause.
class BadInput : public std::runtime_error {
 public:
  /// `origin` says where the input came from, such as "demo.toml:12". It may be empty.
  BadInput(std::string_view origin, std::string_view cause);
  template <class First, class... Rest>
  BadInput(std::string_view origin, std::format_string<const First&, const Rest&...> cause,
           const First& first, const Rest&... rest)
      : BadInput(origin, std::format(cause, first, rest...)) {}

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::string origin_;
  std::string cause_;
};

/// The length of the space that the text begins with, if it is one from outside ASCII. Otherwise 0.
[[nodiscard]] std::size_t odd_space_at(std::string_view text);
/// With plain spaces for odd ones, and none at either end.
[[nodiscard]] std::string trimmed(std::string_view text);
/// The same, and with ASCII letters in lower case.
[[nodiscard]] std::string normalised(std::string_view text);

enum class Unit : std::uint8_t { none, bytes };
/// A whole number. One of bytes may end in B, KiB, MiB or GiB.
[[nodiscard]] std::optional<std::int64_t> parse_number(const std::string& text, Unit unit);

/// The user's text in quotes, cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// "unknown key 'x'; did you mean 'y'? Allowed: ..."
[[nodiscard]] std::string unknown(std::string_view what, std::string_view given,
                                  const std::vector<std::string>& allowed);

/// The `member` of each item, as strings.
[[nodiscard]] std::vector<std::string> names_of(const auto& items, auto member) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(member, item));
  return names;
}

}  // namespace ringside::core
