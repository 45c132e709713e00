/// Memory orders, and the rules that a run is under.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <string_view>

#include "engine/events/access.hpp"

namespace ringside::engine {

using Order = std::memory_order;

enum class MemoryModel : std::uint8_t {
  cpp,
  sc,  ///< No load is stale. Races are still found by the orders as written.
};

[[nodiscard]] std::string_view name_of(MemoryModel model);
/// Such as "acq_rel".
[[nodiscard]] std::string_view name_of(Order order);

[[nodiscard]] constexpr bool acquires(Order order) {
  return order != Order::relaxed && order != Order::release;
}
[[nodiscard]] constexpr bool releases(Order order) {
  return order == Order::release || order == Order::acq_rel || order == Order::seq_cst;
}
/// Whether it promises less. Of acquire and release neither does.
[[nodiscard]] bool is_weaker(Order order, Order than);
/// Those that C++ allows such an operation, weakest first. A relaxed fence does nothing.
[[nodiscard]] std::span<const Order> orders_for(Action action);

/// A line of the source.
struct Site {
  std::string file;
  std::uint32_t line = 0;

  [[nodiscard]] static Site of(const std::source_location& where) {
    return {where.file_name(), where.line()};
  }
  auto operator<=>(const Site&) const = default;
};

/// Orders that take the place of those written.
using OrderChanges = std::map<Site, Order>;

struct Rules {
  MemoryModel model = MemoryModel::cpp;
  OrderChanges orders{};

  /// Gives the access the order that is in force at its line.
  void apply_to(Access& access) const;
  bool operator==(const Rules&) const = default;
};

}  // namespace ringside::engine
