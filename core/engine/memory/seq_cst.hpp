/// RC11's rule for seq_cst: the relation psc, among seq_cst accesses and fences, has no cycle.
///
///     scb  = sb | sb≠loc ; hb ; sb≠loc | hb&loc | mo | rb
///     psc  = ([SC] | [SC fence] ; hb?) ; scb ; ([SC] | hb? ; [SC fence])
///          | [SC fence] ; (hb | hb ; eco ; hb) ; [SC fence]
///
/// sb is part of psc, so what precedes an event is a first part of each thread: a vector clock.
/// A new event has edges out of it only if it misses a newer store, so only then can it close a
/// cycle.
#pragma once

#include <utility>
#include <vector>

#include "engine/memory/graph.hpp"

namespace ringside::engine::seq_cst {

/// Where edges into an event come from.
struct Sources {
  VectorClock events;     ///< Every seq_cst event in this,
  VectorClock fences_in;  ///< and every seq_cst fence in this.
};

/// The events with sb≠loc to one in the clock.
[[nodiscard]] VectorClock strongly_before(const Graph& graph, const VectorClock& clock);
/// What precedes any seq_cst fence that this access happens before, on account of its variable.
[[nodiscard]] Sources before_fences_after(const Graph& graph, const Event& access);

/// Works out the `sc_past` of a seq_cst event that has just been added.
void place(const Graph& graph, Event& event);

/// Each thread's first and last event on the cycle that a new access closes by missing newer
/// stores. Empty if none.
[[nodiscard]] std::vector<EventId> cycle_through(const Graph& graph, const Event& access);
[[nodiscard]] bool closes_a_cycle(const Graph& graph, const Event& access);

/// Events, each with the `sc_past` that it had.
using Changes = std::vector<std::pair<EventId, VectorClock>>;

/// Adds the edges from such an access, and the fences before it, to the stores that it missed.
void precede_missed_stores(Graph& graph, const Event& access, Changes& changes);

}  // namespace ringside::engine::seq_cst
