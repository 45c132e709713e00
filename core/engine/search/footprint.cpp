#include "engine/search/footprint.hpp"

#include <algorithm>

namespace ringside::engine {

void Footprint::add(const Access& access) {
  can_block_ = can_block_ || access.takes_lock() || access.is_wait();
  Use use{0, false, Kind::data};
  switch (access.action) {
    // Unless plain accesses race, which is reported, some other step orders them already.
    case Action::read:
    case Action::write:
    case Action::act:
    case Action::fence: return;
    // A condition that stops early, as `a || b` does, does not show all that it depends on.
    case Action::wait:
    case Action::sleep: reads_all_ = true; return;
    case Action::load:
    case Action::ghost_read: break;
    case Action::lock: use = {0, true, Kind::takes}; break;
    case Action::unlock: use = {0, true, Kind::frees}; break;
    case Action::lock_shared: use.kind = Kind::takes; break;
    case Action::unlock_shared: use.kind = Kind::frees; break;
    default: use.writes = !access.failed;
  }
  use.variable = Digester<Label>::of(access.label);
  uses_.push_back(use);
}

bool Footprint::writes_data() const {
  return std::ranges::any_of(uses_,
                             [](const Use& use) { return use.writes && use.kind == Kind::data; });
}

bool Footprint::writes_any(std::span<const std::uint64_t> variables) const {
  return std::ranges::any_of(uses_, [variables](const Use& use) {
    return use.writes && std::ranges::contains(variables, use.variable);
  });
}

std::uint64_t Footprint::digest() const {
  std::uint64_t sum = engine::digest(with_all_, reads_all_, can_block_);
  for (const Use& use : uses_) sum += engine::digest(use.variable, use.writes, use.kind);
  return sum;
}

Footprint::Relation Footprint::relation_to(const Footprint& later) const {
  const bool conflicts = with_all_ || later.with_all_ || (reads_all_ && later.writes_data()) ||
                         (later.reads_all_ && writes_data());
  Relation relation = conflicts ? Relation::conflicts : Relation::independent;
  for (const Use& first : uses_) {
    for (const Use& second : later.uses_) {
      if (first.variable != second.variable || !(first.writes || second.writes)) continue;
      if (second.kind != Kind::takes) {
        relation = Relation::conflicts;
      } else {
        return first.kind == Kind::frees ? Relation::frees_its_lock : Relation::takes_its_lock;
      }
    }
  }
  return relation;
}

}  // namespace ringside::engine
