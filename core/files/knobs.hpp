/// The places in the built-in source where a memory order can be changed.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "engine/memory/orders.hpp"

namespace ringside::core {

/// An atomic operation or a fence.
struct Knob {
  engine::Site site;
  /// Such as "ring.hpp publish", or "ring.hpp move_head 2" for a function's second. Saved files
  /// have this, as line numbers change.
  std::string name;
  std::string_view function;
  engine::Action action;  ///< A load, a store, a fence, or `exchange` for any other.
  engine::Order written;

  /// Where the order stands in the text, or for a fence the whole call.
  struct {
    std::uint32_t line;
    std::size_t column;
    std::size_t length;
  } text;

  [[nodiscard]] engine::Order order_under(const engine::Rules& rules) const;
  /// Leaves out an order that is as written.
  void turn(engine::Rules& rules, engine::Order order) const;
};

/// Those of the library's structures and of the flaws.
[[nodiscard]] std::span<const Knob> knobs();
/// Null if there is none.
[[nodiscard]] const Knob* knob_at(const engine::Site& site);

}  // namespace ringside::core
