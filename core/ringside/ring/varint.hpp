/// The length of a record, in HAProxy's variable-length encoding.
///
/// A first byte below 240 is the value. Otherwise each further byte is added whole, shifted left by
/// 4, 11, 18 and so on, and a byte below 128 is the last: 239 is EF, 240 is F0 00, 300 is FC 03.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace ringside::varint {

inline constexpr std::uint64_t one_byte_limit = 240;
inline constexpr std::uint64_t more_follows = 128;
inline constexpr std::size_t max_size = 10;

/// Calls `put(byte)` for each byte.
constexpr void encode(std::uint64_t value, auto put) {
  if (value >= one_byte_limit) [[unlikely]] {
    put(static_cast<std::uint8_t>(value | one_byte_limit));
    for (value = (value - one_byte_limit) >> 4; value >= more_follows;
         value = (value - more_follows) >> 7) {
      put(static_cast<std::uint8_t>(value | more_follows));
    }
  }
  put(static_cast<std::uint8_t>(value));
}

[[nodiscard]] constexpr std::size_t size_of(std::uint64_t value) {
  std::size_t size = 0;
  encode(value, [&size](std::uint8_t) { ++size; });
  return size;
}

struct Decoded {
  std::uint64_t value;
  std::size_t size;
};

/// Reads `byte_at(0)`, `byte_at(1)` and so on. Empty if the number does not end within `available`.
[[nodiscard]] constexpr std::optional<Decoded> decode(auto byte_at, std::size_t available) {
  if (available == 0) return std::nullopt;
  std::uint64_t value = byte_at(0);
  if (value < one_byte_limit) [[likely]]
    return Decoded{value, 1};
  for (std::size_t i = 1, shift = 4; i < available && i < max_size; ++i, shift += 7) {
    const std::uint64_t byte = byte_at(i);
    const std::uint64_t part = byte << shift;
    if (part >> shift != byte || value + part < value) break;  // more than 64 bits
    value += part;
    if (byte < more_follows) return Decoded{value, i + 1};
  }
  return std::nullopt;
}

}  // namespace ringside::varint
