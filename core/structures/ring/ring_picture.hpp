#pragma once

#include <cstdint>
#include <optional>
#include <ringside/ring/types.hpp>
#include <string>
#include <utility>
#include <vector>

#include "model/frame.hpp"

namespace ringside::core {

/// A ring as it stood. Its size does not grow with the ring's. A viewport counts bytes, by offset.
struct RingPicture : Picture {
  struct RecordSpan {
    std::uint64_t at;  ///< The RC before it.
    std::uint64_t length_size;
    std::uint64_t payload_size;
    std::uint64_t message;  ///< Counted from 1.

    [[nodiscard]] std::uint64_t payload() const { return at + 1 + length_size; }
    [[nodiscard]] std::uint64_t next() const { return payload() + payload_size; }
  };
  struct Barrier {
    std::uint64_t at;
    unsigned count;
    std::vector<ThreadId> readers;
  };
  struct Drop {
    std::uint64_t size;
    std::uint64_t barrier;
  };

  /// Of a ring in a file, which has no threads or guard to show. Empty for our own.
  std::string file_layout;
  std::pair<std::uint64_t, std::uint64_t> selected{};  ///< An offset, and how many bytes from it.

  std::uint64_t capacity = 0;
  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  Guard guard = Guard::cas;
  bool busy = false;
  bool dirty = false;
  RingTotals totals{};

  /// Every record, if there are few enough to draw. Otherwise none.
  std::vector<RecordSpan> records;
  std::uint64_t record_count = 0;
  std::vector<Barrier> barriers;  ///< In order. A reader in mid-move stands on two.

  std::uint64_t unpublished = 0;      ///< Bytes copied in beyond the tail.
  std::optional<Drop> dropping;       ///< If the last message offered was dropped.
  std::uint64_t wanted_capacity = 0;  ///< If a barrier is holding up a resize.

  /// The bytes in view, as far as the tail, and the records that they belong to.
  std::uint64_t detail_first = 0;
  std::vector<std::uint8_t> detail_bytes;
  std::vector<RecordSpan> detail_records;

  [[nodiscard]] std::uint64_t used() const { return tail - head + 1; }
};

}  // namespace ringside::core
