#include "engine/memory/outlook.hpp"

#include <algorithm>

namespace ringside::engine {

Outlook::Outlook(const Memory& memory, std::span<const Runner> runners)
    : graph_(memory.graph()), runners_(runners) {
  for (const auto& [thread, next] : runners) {
    // What it is about to learn from a lock, it may as well know now.
    carriers_.push_back({engine::digest(thread), next->takes_lock()
                                                     ? memory.after_taking(thread, *next)
                                                     : memory.knowledge(thread).now});
  }
  for (std::size_t i = 0; i < runners.size(); ++i) {
    const Memory::Knowledge& knows = memory.knowledge(runners[i].thread);
    VectorClock after_a_fence = carriers_[i].clock;
    after_a_fence.join(knows.to_acquire);
    carry(engine::digest(runners[i].thread, 1), after_a_fence);
    carry(engine::digest(runners[i].thread, 2), knows.to_release);
  }
  for (const Memory::Lock& lock : memory.locks()) {
    VectorClock by_all = lock.by_writers;
    by_all.join(lock.by_sharers);
    carry(engine::digest(lock.label, -1), lock.by_writers);
    carry(engine::digest(lock.label, -2), by_all);
  }
  for (VariableId id = 0; const Graph::Variable& variable : graph_.variables()) {
    const auto newest = static_cast<std::uint32_t>(variable.stores.size() - 1);
    std::uint32_t oldest = newest;
    for (std::size_t i = 0; i < runners.size() && oldest > 0 && memory.model() == MemoryModel::cpp;
         ++i) {
      oldest = std::min(oldest, graph_[graph_.newest(carriers_[i].clock, id).store].place);
    }
    for (std::uint32_t place = oldest; place <= newest; ++place)
      carry(engine::digest(variable.key, newest - place), graph_[variable.stores[place]].released);
    if (oldest < newest) open_.push_back({id, oldest});
    oldest_.push_back(oldest);
    ++id;
  }
  std::ranges::sort(open_, {},
                    [&](const Open& each) { return graph_.variables()[each.variable].key; });
}

void Outlook::carry(std::uint64_t name, const VectorClock& clock) {
  if (clock.is_empty()) return;
  const auto alike = std::ranges::find(carriers_, clock, &Carrier::clock);
  if (alike == carriers_.end()) return carriers_.push_back({name, clock});
  alike->name += name;
}

std::uint64_t Outlook::digest_of(const Open& open) const {
  const Graph::Variable& variable = graph_.variables()[open.variable];
  std::uint64_t sum = variable.key;
  for (std::size_t place = open.oldest; place < variable.stores.size(); ++place) {
    const Event& store = graph_[variable.stores[place]];
    sum = engine::digest(sum, portable(variable.digest_at, store.value),
                         place > open.oldest && store.is_update);
  }
  const auto newest_in = [&](const VectorClock& clock, EventId Event::* kind) {
    return std::max(graph_[graph_.newest(clock, open.variable, kind).store].place, open.oldest) -
           open.oldest;
  };
  for (const Carrier& carrier : carriers_) {
    // A seq_cst fence tells a store that happens before it from one that was only read.
    if (const std::uint32_t seen = newest_in(carrier.clock, nullptr))
      sum += carrier.with(engine::digest(seen, newest_in(carrier.clock, &Event::last_write_here)));
  }
  return engine::digest(sum);
}

std::optional<std::uint64_t> Outlook::digest() const {
  if (open_.empty()) return 0;
  std::optional<std::uint64_t> sum = seq_cst_digest(graph_, *this);
  if (!sum) return {};
  for (const Open& each : open_) *sum += digest_of(each);
  return sum;
}

}  // namespace ringside::engine
