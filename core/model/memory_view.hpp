/// The atomics of a run on fibers, as the memory model has them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/memory/orders.hpp"
#include "engine/search/move.hpp"

namespace ringside::core {

/// A variable and one of its values, in a word or two each.
struct Reading {
  std::string variable;
  std::string value;
};

struct MemoryView {
  struct Store {
    std::string value;
    engine::ThreadId thread{};  ///< Nobody, for the first value.
    std::size_t step = 0;       ///< Counted from 1.
    engine::Order order{};
    bool is_update = false;
  };
  /// At the oldest store that a thread may still read.
  struct Marker {
    engine::ThreadId thread;
    std::size_t store;
    std::size_t was_at;  ///< Before the last step.
  };
  struct Variable {
    std::string name;
    std::size_t left_out = 0;  ///< Older stores. A marker among them is drawn at the first.
    std::vector<Store> stores{};
    std::vector<Marker> markers{};
    std::optional<std::size_t> just_used{};  ///< The store that the last step read or made.
    std::vector<std::size_t> read_stale{};   ///< Stores that were read when there was a newer one.
  };

  /// The most recently used, in the order of their first use.
  std::vector<Variable> variables;
  std::size_t left_out = 0;
  bool has_stale_step = false;
};

/// One way in which a thread's next step could go, or cannot.
struct Way {
  engine::Departure departure;
  std::string words;  ///< Such as "reads the older 0".
  bool is_allowed = true;
  std::string reason{};                ///< Why C++ forbids it, or allows a stale one.
  std::vector<std::size_t> grounds{};  ///< The steps that forbid it, counted from 0.
};

}  // namespace ringside::core
