/// Stands for a value by 64 bits that are the same in every run, so that the search can tell when
/// two runs have come to the same state.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <ringside/sync/label.hpp>
#include <string_view>
#include <type_traits>

namespace ringside::engine {

/// Specialise it for each other type that is shared. An address differs from run to run, so a
/// pointer's digest must come from what it points at. Take a struct apart with a structured
/// binding, which stops compiling when the struct gains a field.
template <class T>
struct Digester {
  static std::uint64_t of(T value)
    requires(std::is_integral_v<T> || std::is_enum_v<T>)
  {
    return static_cast<std::uint64_t>(value);
  }
};

template <>
struct Digester<Label> {
  static std::uint64_t of(Label label) {
    return std::hash<std::string_view>()(label.name) + label.index;
  }
};

/// The order of the values counts. For a set, add the digests of its members.
template <class... Values>
[[nodiscard]] std::uint64_t digest(const Values&... values) {
  std::uint64_t sum = 0;
  const auto add = [&sum](std::uint64_t value) {
    // SplitMix64's constants.
    sum += value + 0x9E3779B97F4A7C15U;
    sum = (sum ^ sum >> 30) * 0xBF58476D1CE4E5B9U;
    sum = (sum ^ sum >> 27) * 0x94D049BB133111EBU;
    sum ^= sum >> 31;
  };
  (add(Digester<Values>::of(values)), ...);
  return sum;
}

/// Gives the digest of what lies at an address.
using DigestAt = std::uint64_t (*)(const void*);

/// An atomic's value, or if it is a pointer the digest of what that points at.
[[nodiscard]] inline std::uint64_t portable(DigestAt digest_at, std::uint64_t value) {
  return digest_at == nullptr ? value : digest_at(std::bit_cast<const void*>(value));
}

}  // namespace ringside::engine
