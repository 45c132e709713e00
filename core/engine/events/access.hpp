#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ringside/sync/label.hpp>
#include <source_location>
#include <string_view>
#include <utility>

#include "engine/events/digest.hpp"

namespace ringside::engine {

/// `ThreadId{}` is nobody.
enum class ThreadId : int {};  // NOLINT(performance-enum-size)

/// Builds and destroys a structure.
inline constexpr ThreadId caretaker{1};
/// Runs a scenario's setup. The scenario's own threads are numbered after it.
inline constexpr ThreadId setup_thread{2};

[[nodiscard]] constexpr int number(ThreadId id) { return static_cast<int>(id); }

enum class Action : std::uint8_t {
  load,
  store,
  exchange,
  add,
  subtract,
  set_bits,
  keep_bits,
  compare_exchange,
  lock,
  unlock,
  lock_shared,
  unlock_shared,
  wait,        ///< Until another thread makes a condition true.
  sleep,       ///< The same, but it times out when nothing else can run.
  read,        ///< Of plain data.
  write,       ///< Of plain data.
  renew,       ///< Memory is allocated again, so its past accesses no longer count.
  act,         ///< A scenario's own step, such as using a value.
  ghost_read,  ///< Of the checks' own records, which order nothing.
  ghost_write,
  fence,
};

/// The order of a compare-exchange that fails, where only one order is given.
[[nodiscard]] constexpr std::memory_order on_failure(std::memory_order order) {
  if (order == std::memory_order_release) return std::memory_order_relaxed;
  return order == std::memory_order_acq_rel ? std::memory_order_acquire : order;
}

struct Extent {
  const void* address = nullptr;
  std::size_t size = 0;
};

/// One shared-memory operation.
struct Access {
  Action action = Action::act;
  Label label{};
  Extent extent{};
  std::source_location where{};
  std::memory_order order = std::memory_order_relaxed;
  std::uint64_t operand = 0;
  std::uint64_t expected = 0;  ///< Of a compare-exchange.
  std::memory_order failure_order = std::memory_order_relaxed;
  Extent wrapped{};              ///< The second piece of bytes that straddle a wrap.
  bool in_buffer = false;        ///< An atomic that plain accesses can overlap.
  DigestAt digest_at = nullptr;  ///< For plain data, or for what an atomic pointer points at.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  bool failed = false;       ///< A compare-exchange that lost, or a sleep that timed out.
  std::uint8_t purpose = 0;  ///< Tells steps apart that do the same to one variable.
  bool is_weak = false;      ///< A compare-exchange that may fail spuriously.
  /// How many stores are newer than the one that it read, or than its own. Above 0 it is stale.
  std::uint32_t back = 0;

  [[nodiscard]] bool is_for(auto wanted) const { return purpose == std::to_underlying(wanted); }
  [[nodiscard]] bool is(std::string_view name) const { return name == label.name; }
  [[nodiscard]] bool is_atomic() const { return action <= Action::compare_exchange; }
  [[nodiscard]] bool has_order() const { return is_atomic() || action == Action::fence; }
  /// For an atomic access that is settled.
  [[nodiscard]] bool stores() const { return action != Action::load && !failed; }
  [[nodiscard]] bool failed_spuriously() const { return is_weak && failed && before == expected; }
  [[nodiscard]] bool takes_lock() const {
    return action == Action::lock || action == Action::lock_shared;
  }
  [[nodiscard]] bool frees_lock() const {
    return action == Action::unlock || action == Action::unlock_shared;
  }
  [[nodiscard]] bool is_wait() const { return action == Action::wait || action == Action::sleep; }

  /// Fills in the values, given the one that an atomic operation found.
  void settle(std::uint64_t found) {
    before = found;
    failed = action == Action::compare_exchange && found != expected;
    switch (action) {
      case Action::store:
      case Action::exchange: after = operand; break;
      case Action::add: after = found + operand; break;
      case Action::subtract: after = found - operand; break;
      case Action::set_bits: after = found | operand; break;
      case Action::keep_bits: after = found & operand; break;
      case Action::compare_exchange: after = failed ? found : operand; break;
      default: after = found;
    }
    if (extent.size < sizeof after) after &= (std::uint64_t{1} << (8 * extent.size)) - 1;
  }

  void fail_spuriously() {
    failed = true;
    after = before;
  }

  /// Of an atomic. No other thread may be running.
  [[nodiscard]] std::uint64_t present_value() const {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t present = 0;
    std::memcpy(&present, extent.address, extent.size);
    return present;
  }

  /// What this would do if it ran now.
  [[nodiscard]] Access predicted() const {
    Access prediction = *this;
    if (is_atomic()) prediction.settle(present_value());
    return prediction;
  }
};

struct Step {
  ThreadId thread{};
  Access access;
};

}  // namespace ringside::engine
