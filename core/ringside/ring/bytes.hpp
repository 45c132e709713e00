/// A ring's buffer, addressed by offset. Nothing here is concurrent, and nothing owns its bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ringside/sync.hpp>
#include <span>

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

/// A stretch of a circular buffer that stops short of the wrap, and so is quicker to address.
class StraightBytes {
 public:
  StraightBytes(std::span<std::uint8_t> bytes, Offset first) : bytes_(bytes), first_(first) {}

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[nodiscard]] std::uint8_t& operator[](Offset offset) const { return bytes_[offset - first_]; }

  [[nodiscard]] SplitBytes slice(Offset from, std::size_t size) const {
    return {std::as_bytes(std::span(bytes_.data() + (from - first_), size)), {}};
  }

  /// Returns the offset after the last byte copied.
  Offset copy_in(Offset to, Bytes bytes) const {  // NOLINT(modernize-use-nodiscard)
    if (!bytes.empty()) std::memcpy(&(*this)[to], bytes.data(), bytes.size());
    return to + bytes.size();
  }

  /// Hints that the few cache lines from `at` on will be written, if they are inside.
  void will_write_at(Offset at) const {
    constexpr std::size_t hinted = 4 * cache_line;
    if (at - first_ + hinted > size()) return;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < hinted; i += cache_line) will_write(&(*this)[at + i]);
  }

 private:
  std::span<std::uint8_t> bytes_;
  Offset first_;
};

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

  [[nodiscard]] StraightBytes until_wrap(Offset from) const {
    return {std::span(data_, capacity_).subspan(index(from)), from};
  }

  /// Calls `use` with the quickest way to address these bytes: straight, or else this buffer.
  auto with_stretch(Offset from, std::uint64_t size, auto use) const {
    const StraightBytes straight = until_wrap(from);
    if (size <= straight.size()) [[likely]]
      return use(straight);
    return use(*this);
  }

  /// A hint, which changes nothing but speed. It takes back from the readers' cores the lines that
  /// the writer's next scan will walk, and again those soon to be written, which a reader's core
  /// may fetch unasked. In a small ring they would often be lines that a reader still needs.
  void will_write_beyond(Offset tail, std::size_t scan_length) const {
    constexpr std::size_t in_transit = 1024;  // what is written while a cache line travels
    const std::size_t next_scan = scan_length + 2 * in_transit;
    if (capacity_ < 5 * next_scan) return;
    const StraightBytes ahead = until_wrap(tail);
    ahead.will_write_at(tail + in_transit);
    ahead.will_write_at(tail + next_scan);
  }

  /// `size` is at most the capacity.
  [[nodiscard]] SplitBytes slice(Offset from, std::size_t size) const {
    const std::size_t begin = index(from);
    const std::size_t before_wrap = std::min(size, capacity_ - begin);
    return {std::as_bytes(std::span(data_ + begin, before_wrap)),
            std::as_bytes(std::span(data_, size - before_wrap))};
  }

  /// Returns the offset after the last byte copied.
  Offset copy_in(Offset to, Bytes bytes) const {  // NOLINT(modernize-use-nodiscard)
    const StraightBytes straight = until_wrap(to);
    const std::size_t before_wrap = std::min(bytes.size(), straight.size());
    const Offset rest = straight.copy_in(to, bytes.first(before_wrap));
    return until_wrap(rest).copy_in(rest, bytes.subspan(before_wrap));
  }

 private:
  std::uint8_t* data_;
  std::size_t capacity_;
};

}  // namespace ringside
