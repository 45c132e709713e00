/// One slot of a sliding window, and what the window's operations take and return.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ringside/sync/call.hpp>
#include <ringside/sync/label.hpp>

namespace ringside {

/// Ids only grow. An id lives in slot `id mod slots`.
enum class EntryId : std::uint64_t {};

[[nodiscard]] constexpr std::uint64_t number(EntryId id) { return static_cast<std::uint64_t>(id); }
[[nodiscard]] constexpr EntryId operator+(EntryId id, std::uint64_t count) {
  return EntryId{number(id) + count};
}
[[nodiscard]] constexpr std::uint64_t operator-(EntryId later, EntryId earlier) {
  return number(later) - number(earlier);
}

[[nodiscard]] constexpr EntryId one_before(EntryId id) { return EntryId{number(id) - 1}; }

/// One past the last id that there is. Ids do not wrap.
inline constexpr EntryId end_of_ids{UINT64_MAX};

/// The end of `count` ids from `first` on, or of as many as there are.
[[nodiscard]] constexpr EntryId end_of(EntryId first, std::uint64_t count) {
  return first + std::min(count, end_of_ids - first);
}

/// The window has `special` slots. The last `special - common` are reserved for set_special(), so
/// that a new leader can write its sync barrier into a window that pending entries have filled.
struct WindowSizes {
  std::size_t common;
  std::size_t special;
};

enum class SetResult : std::uint8_t { accepted, out_of_range, refused, would_wait_for_itself };
enum class GetResult : std::uint8_t { found, out_of_range, not_found };

struct MoveResult {
  std::size_t slid = 0;
  /// It stopped early: at a handle that the caller holds, or as it was called from a rule.
  bool would_wait_for_itself = false;
};

namespace detail {

enum class Patience : std::uint8_t { wait, give_up };

/// A move in progress.
struct Move : Call, MoveResult {
  Move(Call*& innermost, const void* window, Patience given)
      : Call(innermost, window), patience(given) {}

  [[nodiscard]] bool gives_up() const { return patience == Patience::give_up; }
  void give_way() { would_wait_for_itself = was_in_a_circle = true; }

  const Patience patience;
  bool was_in_a_circle = false;
};

/// What a mover makes of an entry.
enum class Sight : std::uint8_t { can_slide, must_stay, absent };

}  // namespace detail

/// The user's part of a window. Any type with these three members will do, and is faster.
/// They may be called from several threads at once.
template <class Value>
struct WindowRules {
  std::function<bool(const Value& old, const Value& fresh)> can_overwrite =
      [](const Value&, const Value&) { return true; };
  /// Once true of an id, it must stay true.
  std::function<bool(EntryId, const Value&)> can_slide = [](EntryId, const Value&) { return true; };
  /// Called exactly once on each accepted value. If it throws, the move finishes and then throws.
  std::function<void(Value&)> release = [](Value&) {};
};

/// An entry's count and state share a word: `count << 2 | locked | use`.
///
///     NULL    neither flag    empty
///     USE     use             readable
///     LOCKED  locked          one thread is changing it; `use` keeps the state that it found
///
/// The count is 0 when empty, and otherwise 1 for the window plus 1 for each reader.
/// Scheme 1 never sets the flags.
namespace entry_word {
inline constexpr std::uint64_t use = 1;
inline constexpr std::uint64_t locked = 2;
inline constexpr std::uint64_t one = 4;

[[nodiscard]] constexpr std::uint64_t count(std::uint64_t word) { return word / one; }
[[nodiscard]] constexpr bool is_locked(std::uint64_t word) { return (word & locked) != 0; }
}  // namespace entry_word

/// A link in an entry's chain. An overwritten value stays, as a reader may still hold it.
template <class Value, class Sync>
struct ValueNode {
  typename Sync::template Cell<Value> value;
  ValueNode* older = nullptr;
  bool released = false;  ///< Or being released.
};

/// Each entry has a cache line to itself, as neighbours are set by different threads.
template <class Value, class Sync>
struct alignas(cache_line) WindowEntry {
  using Node = ValueNode<Value, Sync>;

  explicit WindowEntry(std::size_t slot) : word({"entry", slot}), tail({"chain", slot}) {}

  typename Sync::template Atomic<std::uint64_t> word;
  typename Sync::template Atomic<Node*> tail;  ///< The newest value.
  Node first;  ///< In schemes 2 and 3 the first value lives here, and needs no allocation.
};

}  // namespace ringside
