#include "engine/memory/seq_cst.hpp"

#include <array>
#include <ranges>

namespace ringside::engine::seq_cst {

namespace {

/// Joins the clock `of` each thread's last event of a kind.
VectorClock gather(const Graph& graph, const VectorClock& clock, std::uint32_t Event::* kind,
                   VectorClock Event::* of) {
  VectorClock all;
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread)
    all.join(graph.at(thread, graph.at(thread, clock[thread]).*kind).*of);
  return all;
}

/// The sources, and all that precedes them.
VectorClock closure(const Graph& graph, const Sources& sources) {
  VectorClock all = gather(graph, sources.events, &Event::last_seq_cst, &Event::sc_past);
  all.join(gather(graph, sources.fences_in, &Event::last_seq_cst_fence, &Event::sc_past));
  return all;
}

/// hb&loc | mo | rb
Sources on_its_variable(const Graph& graph, const Event& access) {
  const auto leads_to_it = [&](const Event& other) {
    return &other != &access && (other.is_in(access.past) ||
                                 (access.writes() && graph.rank(other) < graph.rank(access)));
  };
  Sources sources;
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread) {
    if (const Event* last = graph.last_access(access.variable, thread, leads_to_it)) {
      sources.events.set(thread, last->last_seq_cst_here);
      sources.fences_in.join(last->past);
    }
  }
  return sources;
}

Sources before_access(const Graph& graph, const Event& access) {
  Sources sources = on_its_variable(graph, access);
  // sb≠loc ; hb ; sb≠loc
  sources.events.join(strongly_before(graph, graph.at(access.thread, access.last_elsewhere).past));
  // sb
  sources.events.set(access.thread, access.time - 1);
  sources.fences_in.join(graph.at(access.thread, access.time - 1).past);
  return sources;
}

Sources before_fence(const Graph& graph, const Event& fence) {
  Sources sources{.events = {}, .fences_in = fence.past};
  const auto add = [&](const Event& access) {
    const Sources more = before_fences_after(graph, access);
    sources.events.join(more.events);
    sources.fences_in.join(more.fences_in);
  };
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread) {
    // sb ; hb?
    if (fence.past[thread] > 0) sources.events.raise(thread, fence.past[thread] - 1);
    for (VariableId variable = 0; variable < graph.variables().size(); ++variable) {
      const Event* last = graph.last_in(fence.past, variable, thread);
      if (last == nullptr) continue;
      add(*last);
      if (!last->writes() && last->last_write_here != nothing) add(graph[last->last_write_here]);
    }
  }
  return sources;
}

/// Where the edges to missed stores begin: at the access, or at the fences that happen before it.
struct Start {
  VectorClock sc_past;
  bool is_fence;
};

std::array<Start, 2> starts_of(const Graph& graph, const Event& access) {
  return {{{access.sc_past, false}, {closure(graph, {{}, access.past}), true}}};
}

/// Whether one of those edges ends among `events`.
bool ends_among(const Graph& graph, const Event& access, const Start& start,
                const VectorClock& events) {
  const auto is_missed = [&](const VectorClock& clock, EventId Event::* kind) {
    return graph.rank(graph.newest(clock, access.variable, kind)) > graph.rank(access);
  };
  const VectorClock fenced = gather(graph, events, &Event::last_seq_cst_fence, &Event::past);
  // Between two fences eco will do, so a read of the missed store counts too.
  return is_missed(events, &Event::last_seq_cst_write_here) ||
         is_missed(fenced, start.is_fence ? nullptr : &Event::last_write_here);
}

/// Visits each seq_cst event up to `last` that those edges lead to.
void for_each_reached(const Graph& graph, const Event& access, const Start& start, const auto& last,
                      auto visit) {
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread) {
    std::uint32_t time = graph.at(thread, last(thread)).last_seq_cst;
    for (; time > 0 && ends_among(graph, access, start, graph.at(thread, time).sc_past);
         time = graph.at(thread, time - 1).last_seq_cst) {
      visit(graph.id_at(thread, time));
    }
  }
}

}  // namespace

VectorClock strongly_before(const Graph& graph, const VectorClock& clock) {
  VectorClock before;
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread)
    before.set(thread, graph.at(thread, clock[thread]).last_elsewhere);
  return before;
}

Sources before_fences_after(const Graph& graph, const Event& access) {
  Sources sources = on_its_variable(graph, access);
  // hb ; eco
  const auto is_earlier = [&](const Event& other) {
    return graph.rank(other) < graph.rank(access);
  };
  for (std::size_t thread = 0; thread < graph.thread_count(); ++thread) {
    if (const Event* last = graph.last_access(access.variable, thread, is_earlier))
      sources.fences_in.join(last->past);
  }
  return sources;
}

void place(const Graph& graph, Event& event) {
  const bool is_fence = event.kind == Event::Kind::fence;
  event.sc_past =
      closure(graph, is_fence ? before_fence(graph, event) : before_access(graph, event));
  event.sc_past.set(event.thread, event.time);
}

bool closes_a_cycle(const Graph& graph, const Event& access) {
  return std::ranges::any_of(starts_of(graph, access), [&](const Start& start) {
    return ends_among(graph, access, start, start.sc_past);
  });
}

std::vector<EventId> cycle_through(const Graph& graph, const Event& access) {
  std::vector<EventId> cycle;
  for (const Start& start : starts_of(graph, access)) {
    const auto last = [&](std::size_t thread) { return start.sc_past[thread]; };
    if (cycle.empty())
      for_each_reached(graph, access, start, last, [&](EventId each) { cycle.push_back(each); });
  }
  // Between two events of one thread, program order is enough.
  std::vector<EventId> corners;
  for (const auto own : cycle | std::views::chunk_by([&](EventId a, EventId b) {
                          return graph[a].thread == graph[b].thread;
                        }))
    corners.append_range(std::array{own.front(), own.back()});
  return corners;
}

void precede_missed_stores(Graph& graph, const Event& access, Changes& changes) {
  const auto last = [&](std::size_t thread) { return graph.time_of(thread); };
  for (const Start& start : starts_of(graph, access)) {
    if (start.sc_past.is_empty()) continue;
    for_each_reached(graph, access, start, last, [&](EventId each) {
      changes.emplace_back(each, graph[each].sc_past);
      graph[each].sc_past.join(start.sc_past);
    });
  }
}

}  // namespace ringside::engine::seq_cst
