/// What a ring's operations take and return.
#pragma once

#include <cstdint>
#include <ringside/ring/records.hpp>

namespace ringside {

/// What keeps the writer from recycling the record that a new reader is about to stand on.
enum class Guard : std::uint8_t {
  rwlock,  ///< The writer holds the write lock, and readers the read lock.
  cas,     ///< Two flags in the head word. A reader that is reading never delays the writer.
};

// `would_wait_for_itself`: the call was made inside a read() that it would have had to wait for.
enum class WriteResult : std::uint8_t { written, dropped, too_large, would_wait_for_itself };
enum class ResizeResult : std::uint8_t { resized, barrier_in_the_way, would_wait_for_itself };
enum class WaitResult : std::uint8_t { ready, timed_out, stopped, would_wait_for_itself };
enum class AttachResult : std::uint8_t { attached, too_many_readers, not_a_position };

/// Where a new reader begins.
struct From {
  enum class Kind : std::uint8_t { oldest, newest, saved };
  Kind kind;
  Offset offset{};

  [[nodiscard]] static From oldest() { return {Kind::oldest}; }
  [[nodiscard]] static From newest() { return {Kind::newest}; }
  [[nodiscard]] static From saved(Offset offset) { return {Kind::saved, offset}; }
};

struct RingTotals {
  std::uint64_t written;
  std::uint64_t dropped;
  std::uint64_t too_large;
};

/// The head word is `offset << 2 | dirty | busy`. Only the cas guard sets the flags.
namespace head_word {
inline constexpr std::uint64_t busy = 1;   ///< A reader is choosing its position now.
inline constexpr std::uint64_t dirty = 2;  ///< One has done so since the writer began its scan.

[[nodiscard]] constexpr std::uint64_t of(Offset head) { return number(head) << 2; }
[[nodiscard]] constexpr Offset offset(std::uint64_t word) { return Offset{word >> 2}; }
}  // namespace head_word

}  // namespace ringside
