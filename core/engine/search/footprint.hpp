#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

#include "engine/events/access.hpp"
#include "engine/memory/orders.hpp"

namespace ringside::engine {

/// The variables that one step used. They go by label, as addresses differ from run to run.
class Footprint {
 public:
  /// How an earlier step bears on a later one of another thread.
  enum class Relation : std::uint8_t {
    independent,
    /// They commute, but had the later come first, the earlier could have read what it stores.
    misses_its_store,
    frees_its_lock,  ///< So the two could not have come in the other order.
    takes_its_lock,
    conflicts,
  };

  /// Under C++ an atomic access chooses its own place among the stores. So a load need not come
  /// before a store to miss it, and two stores need not swap to change their order.
  void add(const Access& access, MemoryModel model = MemoryModel::sc) {
    can_block_ = can_block_ || access.takes_lock() || access.is_wait();
    Use use{0, false, Kind::data};
    switch (access.action) {
      // Unless plain accesses race, which is reported, some other step orders them already.
      case Action::read:
      case Action::write:
      case Action::act:
      case Action::fence: return;
      // Its condition's loads are added one by one.
      case Action::wait:
      case Action::sleep: is_wait_ = true; return;
      case Action::load:
      case Action::ghost_read: break;
      case Action::lock: use = {0, true, Kind::takes}; break;
      case Action::unlock: use = {0, true, Kind::frees}; break;
      case Action::lock_shared: use.kind = Kind::takes; break;
      case Action::unlock_shared: use.kind = Kind::frees; break;
      default: use.writes = !access.failed;
    }
    if (access.is_atomic() && model == MemoryModel::cpp) {
      use.kind = access.action == Action::load    ? Kind::load
                 : access.action == Action::store ? Kind::store
                                                  : Kind::update;
    }
    use.variable = Digester<Label>::of(access.label);
    if (!std::ranges::contains(uses_, use)) uses_.push_back(use);
  }

  /// For a step that commutes with no other: a time-out, or one that ends the run.
  void conflict_with_all() { with_all_ = true; }

  [[nodiscard]] bool conflicts_with_all() const { return with_all_; }
  [[nodiscard]] bool is_wait() const { return is_wait_; }
  /// Whether another thread can keep the step from being taken.
  [[nodiscard]] bool can_block() const { return can_block_; }
  [[nodiscard]] bool writes_any(std::span<const std::uint64_t> variables) const {
    return std::ranges::any_of(uses_, [variables](const Use& use) {
      return use.writes && std::ranges::contains(variables, use.variable);
    });
  }

  [[nodiscard]] Relation relation_to(const Footprint& later) const {
    Relation relation = with_all_ || later.with_all_ ? Relation::conflicts : Relation::independent;
    for (const Use& first : uses_) {
      for (const Use& second : later.uses_) {
        if (first.variable != second.variable || !(first.writes || second.writes)) continue;
        if (second.kind == Kind::takes)
          return first.kind == Kind::frees ? Relation::frees_its_lock : Relation::takes_its_lock;
        relation = std::max(relation, between(first, second));
      }
    }
    return relation;
  }
  [[nodiscard]] bool commutes_with(const Footprint& later) const {
    return relation_to(later) <= Relation::misses_its_store;
  }

  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t sum = engine::digest(with_all_, is_wait_, can_block_);
    for (const Use& use : uses_) sum += engine::digest(use.variable, use.writes, use.kind);
    return sum;
  }

 private:
  /// The last three choose their place. An update that does not write is one that failed.
  enum class Kind : std::uint8_t { takes, frees, data, load, store, update };
  struct Use {
    std::uint64_t variable;
    bool writes;
    Kind kind;

    bool operator==(const Use&) const = default;
  };

  static Relation between(const Use& first, const Use& second) {
    if (first.kind < Kind::load || second.kind < Kind::load) return Relation::conflicts;
    // An update that failed might have succeeded with the store that an earlier one took.
    const bool could_store = second.writes || second.kind == Kind::update;
    return first.kind != Kind::store && could_store ? Relation::misses_its_store
                                                    : Relation::independent;
  }

  boost::container::small_vector<Use, 4> uses_;
  bool with_all_ = false;
  bool is_wait_ = false;
  bool can_block_ = false;
};

}  // namespace ringside::engine
