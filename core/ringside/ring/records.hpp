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
#include <optional>
#include <ringside/ring/bytes.hpp>
#include <ringside/ring/varint.hpp>
#include <ringside/sync.hpp>
#include <span>
#include <string>
#include <utility>

namespace ringside {

/// One message, in place.
struct Record {
  Offset at;    ///< The RC before it.
  Offset next;  ///< The RC after it.
  SplitBytes payload;

  /// A copy of the payload.
  [[nodiscard]] std::string text() const {
    std::string copy;
    copy.reserve(payload.size());
    for (const Bytes piece : {payload.first, payload.second})
      copy.append(reinterpret_cast<const char*>(piece.data()), piece.size());
    return copy;
  }
};

/// The bytes that a payload of this size takes: its length, itself and the RC after it.
[[nodiscard]] constexpr std::uint64_t record_size(std::uint64_t payload) {
  return varint::size_of(payload) + payload + 1;
}

[[nodiscard]] inline std::uint64_t length_of(std::span<const Bytes> pieces) {
  std::uint64_t length = 0;
  for (const Bytes piece : pieces) length += piece.size();
  return length;
}

/// Lays a record down after the RC at `tail`: its length, the pieces, and a new RC of zero.
inline void put_record(const CircularBytes& buffer, Offset tail, std::span<const Bytes> pieces) {
  const std::uint64_t length = length_of(pieces);
  Offset at = tail + 1;
  buffer.with_stretch(at, record_size(length), [&](auto bytes) {
    varint::encode(length, [&](std::uint8_t byte) { bytes[std::exchange(at, at + 1)] = byte; });
    for (const Bytes piece : pieces) at = bytes.copy_in(at, piece);
    bytes[at] = 0;
  });
}

/// Where a record's payload begins, and the RC after it.
struct RecordBounds {
  Offset payload;
  Offset next;

  [[nodiscard]] Record in(const auto& bytes, Offset at) const {
    return {at, next, bytes.slice(payload, next - payload)};
  }
};

/// The bounds of the record after the RC at `at`. Empty unless it lies whole before the RC at
/// `tail`. Only its length is read.
[[nodiscard, gnu::always_inline]] inline std::optional<RecordBounds> bounds_at(const auto& bytes,
                                                                               Offset at,
                                                                               Offset tail) {
  if (at >= tail) return std::nullopt;
  const std::uint64_t room = tail - at - 1;
  const auto length = varint::decode([&](std::size_t i) { return bytes[at + 1 + i]; }, room);
  if (!length || length->value > room - length->size) [[unlikely]]
    return std::nullopt;
  const Offset payload = at + 1 + length->size;
  return RecordBounds{payload, payload + length->value};
}

/// The record after the RC at `at`. Empty unless it lies whole before the RC at `tail`.
[[nodiscard]] inline std::optional<Record> record_at(const CircularBytes& bytes, Offset at,
                                                     Offset tail) {
  // A damaged length must not reach round the buffer twice.
  const auto bounds = bounds_at(bytes, at, std::min(tail, at + bytes.capacity()));
  return bounds ? std::optional(bounds->in(bytes, at)) : std::nullopt;
}

/// Visits the records from `at` on, and moves `at` past each, while `wanted()` and one lies whole
/// before `tail`.
void visit_records(const CircularBytes& bytes, Offset& at, Offset tail, auto wanted, auto visit) {
  for (;;) {
    const StraightBytes straight = bytes.until_wrap(at);
    const Offset last = std::min(tail, at + (straight.size() - 1));
    for (;;) {
      if (!wanted()) return;
      const auto bounds = bounds_at(straight, at, last);
      if (!bounds) break;
      visit(bounds->in(straight, at));
      at = bounds->next;
    }
    const auto straddling = record_at(bytes, at, tail);
    if (!straddling) return;
    visit(*straddling);
    at = straddling->next;
  }
}

}  // namespace ringside
