/// How records lie in a circular buffer. Nothing here is concurrent.
///
///      head                                 tail
///       v                                    v
///      [RC][length][payload][RC][length][payload][RC] . . . free . . .
///
/// Each RC is a one-byte count of the readers that stand there. Any part may straddle the wrap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ringside/ring/varint.hpp>
#include <ringside/sync.hpp>
#include <span>
#include <string>

namespace ringside {

/// A position in the ring's whole history. It never wraps, and it survives a resize.
enum class Offset : std::uint64_t {};

[[nodiscard]] constexpr std::uint64_t number(Offset offset) {
  return static_cast<std::uint64_t>(offset);
}
[[nodiscard]] constexpr Offset operator+(Offset offset, std::uint64_t bytes) {
  return Offset{number(offset) + bytes};
}
[[nodiscard]] constexpr std::uint64_t operator-(Offset later, Offset earlier) {
  return number(later) - number(earlier);
}

/// A buffer addressed by offset. It does not own its bytes.
class CircularBytes {
 public:
  explicit CircularBytes(std::span<std::uint8_t> bytes)
      : data_(bytes.data()), capacity_(bytes.size()) {}

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  [[nodiscard]] std::size_t index(Offset offset) const {
    const std::size_t mask = capacity_ - 1;
    if ((capacity_ & mask) == 0) [[likely]]
      return number(offset) & mask;
    return number(offset) % capacity_;
  }

  [[nodiscard]] std::uint8_t& operator[](Offset offset) const { return data_[index(offset)]; }

  /// From `from` to the end of the buffer.
  [[nodiscard]] Bytes until_wrap(Offset from) const {
    return std::as_bytes(std::span(data_, capacity_).subspan(index(from)));
  }

  /// `size` is at most the capacity.
  [[nodiscard]] SplitBytes slice(Offset from, std::size_t size) const {
    const std::size_t begin = index(from);
    const std::size_t before_wrap = std::min(size, capacity_ - begin);
    return {std::as_bytes(std::span(data_ + begin, before_wrap)),
            std::as_bytes(std::span(data_, size - before_wrap))};
  }

  /// Hints at the few cache lines from `at` on.
  template <void Hint(const void*)>
  void prefetch(Offset at) const {
    const std::size_t begin = index(at);
    if (begin + prefetched > capacity_) return;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < prefetched; i += cache_line) Hint(data_ + begin + i);
  }
  static constexpr std::size_t prefetched = 4 * cache_line;

  /// Returns the offset after the last byte copied.
  Offset copy_in(Offset to, Bytes bytes) const {  // NOLINT(modernize-use-nodiscard)
    const std::size_t begin = index(to);
    const std::size_t room = capacity_ - begin;
    if (bytes.size() > room) [[unlikely]] {
      std::memcpy(data_ + begin, bytes.data(), room);
      std::memcpy(data_, bytes.data() + room, bytes.size() - room);
    } else if (!bytes.empty()) {
      std::memcpy(data_ + begin, bytes.data(), bytes.size());
    }
    return to + bytes.size();
  }

 private:
  std::uint8_t* data_;
  std::size_t capacity_;
};

/// One message, in place.
struct Record {
  Offset at;    ///< The RC before it.
  Offset next;  ///< The RC after it.
  SplitBytes payload;

  /// A copy of the payload.
  [[nodiscard]] std::string text() const {
    std::string copy;
    copy.reserve(payload.size());
    for (const Bytes piece : {payload.first, payload.second}) {
      copy.append(reinterpret_cast<const char*>(piece.data()), piece.size());
    }
    return copy;
  }
};

/// The bytes that a payload of this size takes: its length, itself and the RC after it.
[[nodiscard]] constexpr std::uint64_t record_size(std::uint64_t payload) {
  return varint::size_of(payload) + payload + 1;
}

/// The record after the RC at `at`. Empty unless it lies whole before the RC at `tail`.
[[nodiscard, gnu::always_inline]] inline std::optional<Record> record_at(const CircularBytes& bytes,
                                                                         Offset at, Offset tail) {
  if (at >= tail) return std::nullopt;
  const std::uint64_t room = std::min<std::uint64_t>(tail - at, bytes.capacity()) - 1;
  const auto length = varint::decode([&](std::size_t i) { return bytes[at + 1 + i]; }, room);
  if (!length || length->value > room - length->size) [[unlikely]]
    return std::nullopt;
  const Offset payload = at + 1 + length->size;
  return Record{at, payload + length->value, bytes.slice(payload, length->value)};
}

/// The same, but it finds the payload sooner if the record is short and not at the wrap.
[[nodiscard, gnu::always_inline]] inline std::optional<Record> usual_record_at(
    const CircularBytes& bytes, Offset at, Offset tail) {
  const Bytes ahead = bytes.until_wrap(at);
  if (at < tail && ahead.size() > record_size(varint::one_byte_limit)) [[likely]] {
    const auto length = std::to_integer<std::uint64_t>(ahead[1]);
    if (length < varint::one_byte_limit && record_size(length) <= tail - at) [[likely]]
      return Record{
          at, at + record_size(length), {ahead.subspan(1 + varint::size_of(length), length), {}}};
  }
  return record_at(bytes, at, tail);
}

}  // namespace ringside
