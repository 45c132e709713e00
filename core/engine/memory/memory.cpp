#include "engine/memory/memory.hpp"

#include <algorithm>

namespace ringside::engine {

Memory::Memory(std::size_t threads, MemoryModel model)
    : model_(model), graph_(threads), threads_(threads) {}

// Happens-before.

Event& Memory::append(std::size_t thread, Event event) {
  VectorClock& now = threads_[thread].now;
  now.set(thread, graph_.time_of(thread) + 1);
  event.thread = static_cast<std::uint32_t>(thread);
  event.step = step_;
  event.past = now;
  Event& added = graph_.add(std::move(event));
  if (added.is_seq_cst() && model_ == MemoryModel::cpp) seq_cst::place(graph_, added);
  return added;
}

void Memory::read(std::size_t thread, const Access& access, VariableId variable) {
  const Order order = access.failed ? access.failure_order : access.order;
  const EventId store = graph_.store_of(variable, access.back);
  Knowledge& knows = threads_[thread];
  (acquires(order) ? knows.now : knows.to_acquire).join(graph_[store].released);
  append(thread, {.kind = Event::Kind::read,
                  .order = order,
                  .is_stale = access.back > 0,
                  .variable = variable,
                  .store = store});
}

void Memory::write(std::size_t thread, const Access& access, VariableId variable) {
  const EventId previous = graph_.store_of(variable, access.back);
  Event& store = append(thread, {.kind = Event::Kind::write,
                                 .order = access.order,
                                 .is_update = access.action != Action::store,
                                 .is_stale = access.back > 0,
                                 .variable = variable,
                                 .store = previous,
                                 .value = access.after});
  store.released = releases(access.order) ? store.past : threads_[thread].to_release;
  // A release sequence goes on through updates, and in C++20 through nothing else.
  if (store.is_update) store.released.join(graph_[previous].released);
}

void Memory::fence(std::size_t thread, Order order) {
  if (order == Order::relaxed) return;
  Knowledge& knows = threads_[thread];
  if (acquires(order)) knows.now.join(knows.to_acquire);
  append(thread, {.kind = Event::Kind::fence, .order = order});
  if (releases(order)) knows.to_release = knows.now;
  has_seq_cst_fence_ = has_seq_cst_fence_ || order == Order::seq_cst;
}

VectorClock Memory::after_taking(std::size_t thread, const Access& lock) const {
  VectorClock clock = threads_[thread].now;
  const auto known = std::ranges::find(locks_, lock.extent.address, &Lock::address);
  if (known == locks_.end()) return clock;
  clock.join(known->by_writers);
  if (lock.action == Action::lock) clock.join(known->by_sharers);
  return clock;
}

void Memory::use_lock(std::size_t thread, const Access& access) {
  if (access.takes_lock()) threads_[thread].now = after_taking(thread, access);
  const Event& event = append(thread, {});
  if (access.takes_lock()) return;
  auto lock = std::ranges::find(locks_, access.extent.address, &Lock::address);
  if (lock == locks_.end()) lock = locks_.insert(lock, {access.label, access.extent.address});
  (access.action == Action::unlock ? lock->by_writers : lock->by_sharers).join(event.past);
}

const Event& Memory::add_without_edges_out(std::size_t thread, const Access& access) {
  const VariableId variable = graph_.variable_of(access);
  // A plain write can change an atomic in a buffer.
  if (access.back == 0) graph_[graph_.store_of(variable, 0)].value = access.before;
  if (access.action != Action::store) read(thread, access, variable);
  if (access.stores()) write(thread, access, variable);
  return graph_.at(thread, graph_.time_of(thread));
}

void Memory::add(std::size_t thread, const Access& access, std::uint32_t step) {
  step_ = step;
  if (access.is_atomic()) {
    const Event& event = add_without_edges_out(thread, access);
    if (access.back > 0) seq_cst::precede_missed_stores(graph_, event, changes_);
  } else if (access.action == Action::fence) {
    fence(thread, access.order);
  } else if (access.takes_lock() || access.frees_lock()) {
    use_lock(thread, access);
  } else if (access.action == Action::read || access.action == Action::write ||
             access.action == Action::act) {
    append(thread, {});
  }
}

// The axioms.

std::uint32_t Memory::reach(std::size_t thread, VariableId variable) const {
  if (variable == nothing || model_ == MemoryModel::sc) return 0;
  const Event& known = graph_.newest(threads_[thread].now, variable);
  return graph_[graph_.store_of(variable, 0)].place - graph_[known.store].place;
}

void Memory::settle(Access& access, std::uint32_t back) const {
  access.back = back;
  access.settle(back == 0 ? access.present_value()
                          : graph_[graph_.store_of(graph_.find(access.label), back)].value);
}

std::optional<Memory::Axiom> Memory::objection(std::size_t thread, const Access& access) {
  if (access.back == 0) return {};
  const VariableId variable = graph_.find(access.label);
  if (access.back > reach(thread, variable)) return Axiom::coherence;
  if (access.stores() && graph_[graph_.store_of(variable, access.back - 1)].is_update)
    return Axiom::atomicity;
  if (access.order != Order::seq_cst && access.failure_order != Order::seq_cst &&
      !has_seq_cst_fence_) {
    return {};
  }
  const Trial trial(*this, thread);
  if (seq_cst::closes_a_cycle(graph_, add_without_edges_out(thread, access))) return Axiom::seq_cst;
  return {};
}

std::vector<std::uint32_t> Memory::grounds(std::size_t thread, const Access& access, Axiom broken) {
  const VariableId variable = graph_.find(access.label);
  std::vector<std::uint32_t> steps;
  if (broken == Axiom::coherence) {
    const Event& known = graph_.newest(threads_[thread].now, variable);
    steps = {graph_[known.store].step, known.step};
  } else if (broken == Axiom::atomicity) {
    steps = {graph_[graph_.store_of(variable, access.back - 1)].step};
  } else {
    const Trial trial(*this, thread);
    step_ = nothing;
    for (const EventId each : seq_cst::cycle_through(graph_, add_without_edges_out(thread, access)))
      steps.push_back(graph_[each].step);
  }
  std::erase(steps, nothing);
  std::ranges::sort(steps);
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  return steps;
}

Memory::Trial::Trial(Memory& memory, std::size_t thread)
    : memory_(memory),
      thread_(thread),
      knowledge_(memory.threads_[thread]),
      events_(memory.graph_.size()),
      changes_(memory.changes_.size()) {}

Memory::Trial::~Trial() {
  for (auto& changes = memory_.changes_; changes.size() > changes_; changes.pop_back())
    memory_.graph_[changes.back().first].sc_past = std::move(changes.back().second);
  while (memory_.graph_.size() > events_) memory_.graph_.remove_last();
  memory_.threads_[thread_] = std::move(knowledge_);
}

}  // namespace ringside::engine
