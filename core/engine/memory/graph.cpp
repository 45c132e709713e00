#include "engine/memory/graph.hpp"

namespace ringside::engine {

Graph::Graph(std::size_t threads) : threads_(threads) {
  events_.reserve(128);
  variables_.reserve(8);
  events_.emplace_back();
  for (auto& events : threads_) {
    events.reserve(64);
    events.push_back(0);
  }
}

VariableId Graph::find(Label label) const {
  const auto found = by_key_.find(digest(label));
  return found == by_key_.end() ? nothing : found->second;
}

VariableId Graph::variable_of(const Access& access) {
  const std::uint64_t key = digest(access.label);
  const auto [known, is_new] = by_key_.try_emplace(key, variables_.size());
  if (is_new) {
    const auto first = static_cast<EventId>(events_.size());
    events_.push_back({.kind = Event::Kind::write,
                       .variable = known->second,
                       .store = first,
                       .value = access.before});
    variables_.push_back({access.label, key, access.digest_at, {first}, {}});
    variables_.back().accesses.resize(threads_.size());
  }
  return known->second;
}

Event& Graph::add(Event event) {
  const auto id = static_cast<EventId>(events_.size());
  const Event& previous = events_[threads_[event.thread].back()];
  const bool stays = event.variable != nothing && event.variable == previous.variable;
  const bool is_seq_cst_fence = event.is_seq_cst() && event.kind == Event::Kind::fence;
  event.time = previous.time + 1;
  event.last_elsewhere = stays ? previous.last_elsewhere : previous.time;
  event.last_seq_cst = event.is_seq_cst() ? event.time : previous.last_seq_cst;
  event.last_seq_cst_fence = is_seq_cst_fence ? event.time : previous.last_seq_cst_fence;
  threads_[event.thread].push_back(id);
  if (event.variable == nothing) return events_.emplace_back(std::move(event));

  Variable& variable = variables_[event.variable];
  Events& own = variable.accesses[event.thread];
  const Event& before = events_[own.empty() ? 0 : own.back()];
  event.last_seq_cst_here = event.is_seq_cst() ? event.time : before.last_seq_cst_here;
  event.last_write_here = event.writes() ? id : before.last_write_here;
  event.last_seq_cst_write_here =
      event.writes() && event.is_seq_cst() ? id : before.last_seq_cst_write_here;
  own.push_back(id);
  Event& added = events_.emplace_back(std::move(event));
  if (added.writes()) {
    const std::uint32_t place = events_[std::exchange(added.store, id)].place + 1;
    variable.stores.insert(variable.stores.begin() + place, id);
    renumber(variable, place);
  }
  return added;
}

void Graph::remove_last() {
  const Event& event = events_.back();
  if (event.time == 0) {
    by_key_.erase(variables_.back().key);
    variables_.pop_back();
  } else {
    threads_[event.thread].pop_back();
    if (event.variable != nothing) variables_[event.variable].accesses[event.thread].pop_back();
    if (event.writes()) {
      Variable& variable = variables_[event.variable];
      variable.stores.erase(variable.stores.begin() + event.place);
      renumber(variable, event.place);
    }
  }
  events_.pop_back();
}

void Graph::renumber(const Variable& variable, std::size_t from) {
  for (std::size_t place = from; place < variable.stores.size(); ++place)
    events_[variable.stores[place]].place = static_cast<std::uint32_t>(place);
}

const Event& Graph::newest(const VectorClock& clock, VariableId variable,
                           EventId Event::* kind) const {
  const Event* newest = &events_[variables_[variable].stores.front()];
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    const Event* last = last_in(clock, variable, thread);
    if (last != nullptr && kind != nullptr)
      last = last->*kind == nothing ? nullptr : &events_[last->*kind];
    if (last != nullptr && rank(*last) > rank(*newest)) newest = last;
  }
  return *newest;
}

}  // namespace ringside::engine
