#include "engine/search/footprint.hpp"

namespace ringside::engine {

void Footprint::add(const Access& access) {
  can_block_ = can_block_ || access.takes_lock() || access.is_wait();
  Use use{0, false, Kind::data};
  switch (access.action) {
    // Unless plain accesses race, which is reported, some other step orders them already.
    case Action::read:
    case Action::write:
    case Action::act:
    // The loads of a wait's condition are added one by one.
    case Action::wait:
    case Action::sleep: return;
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

std::uint64_t Footprint::digest() const {
  std::uint64_t sum = engine::digest(with_all_, can_block_);
  for (const Use& use : uses_) sum += engine::digest(use.variable, use.writes, use.kind);
  return sum;
}

Footprint::Relation Footprint::relation_to(const Footprint& later) const {
  Relation relation = with_all_ || later.with_all_ ? Relation::conflicts : Relation::independent;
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
