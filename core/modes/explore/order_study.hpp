/// Tries other memory orders than those written. What it finds is evidence about one scenario.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "modes/explore/explore.hpp"

namespace ringside::core {

struct OrderStudy {
  /// An atomic operation or a fence that the scenario reaches.
  struct Place {
    engine::Site site;
    engine::Access access;  ///< One that was made there, with the order that is in force.
    /// With which it holds while all the others stay as they are. Empty if that is not known.
    std::optional<engine::Order> weakest{};
  };

  std::vector<Place> places;
  /// For a violation: sets of stronger orders that each cure it, and from which nothing can be
  /// spared. If there are none, no order does.
  std::vector<engine::OrderChanges> cures;
  bool is_complete = true;

  /// Such as "store tail".
  [[nodiscard]] std::string operation_at(const engine::Site& site) const;
  /// How little it proves.
  [[nodiscard]] std::string caveat() const;
};

/// `verdict` is the play's own. `may_change` says which places are to be tried.
[[nodiscard]] OrderStudy study_orders(const Play& play, Exploration::Result verdict,
                                      const std::function<bool(const engine::Site&)>& may_change,
                                      const engine::SearchOptions& options);

}  // namespace ringside::core
