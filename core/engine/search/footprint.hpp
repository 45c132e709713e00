#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

#include "engine/events/access.hpp"

namespace ringside::engine {

/// The variables that one step used. They go by label, as addresses differ from run to run.
class Footprint {
 public:
  /// How an earlier step bears on a later one of another thread.
  enum class Relation : std::uint8_t {
    independent,
    frees_its_lock,  ///< So the two could not have come in the other order.
    takes_its_lock,
    conflicts,
  };

  void add(const Access& access);
  /// For a step that commutes with no other: a time-out, or one that ends the run.
  void conflict_with_all() { with_all_ = true; }

  [[nodiscard]] bool conflicts_with_all() const { return with_all_; }
  /// Whether another thread can keep the step from being taken.
  [[nodiscard]] bool can_block() const { return can_block_; }
  [[nodiscard]] bool writes_any(std::span<const std::uint64_t> variables) const;
  [[nodiscard]] Relation relation_to(const Footprint& later) const;
  [[nodiscard]] std::uint64_t digest() const;

 private:
  enum class Kind : std::uint8_t { data, takes, frees };
  struct Use {
    std::uint64_t variable;
    bool writes;
    Kind kind;
  };

  [[nodiscard]] bool writes_data() const;

  boost::container::small_vector<Use, 4> uses_;
  bool with_all_ = false;
  bool reads_all_ = false;
  bool can_block_ = false;
};

}  // namespace ringside::engine
