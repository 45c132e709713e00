/// A later cycle of seq_cst.hpp can enter the past only where an access misses a store that is
/// still open, and leave it only by an edge into a later event. So the past comes down to which
/// ways in lead to which ways out.

#include <bitset>
#include <ranges>

#include "engine/memory/outlook.hpp"

namespace ringside::engine {

namespace {

constexpr std::size_t most_events = 4096;
constexpr std::size_t most_open_stores = 64;

/// Two bits for each store that can be missed: for the edges from an access, and from a fence.
using WaysIn = std::bitset<2 * most_open_stores>;

std::uint64_t digest_of(const WaysIn& ways) {
  return digest((ways >> 64).to_ullong(), (ways << 64 >> 64).to_ullong());
}

class Paths {
 public:
  Paths(const Graph& graph, const Outlook& outlook)
      : graph_(graph), outlook_(outlook), marks_(graph.size()) {
    mark(&Marks::entering, [&](const Event& event) { return entering(event); });
    mark(&Marks::reaching,
         [&](const Event& event) { return among(event.sc_past, &Marks::entering); });
    mark(&Marks::reaching_a_fence, [&](const Event& event) {
      return event.kind == Event::Kind::fence ? up_to(event.thread, event.last_seq_cst_fence)
                                              : WaysIn();
    });
    for (VariableId id = 0; id < graph.variables().size(); ++id) {
      const auto is_reached = [&](const Graph::Events& accesses) {
        return !accesses.empty() && at_its_variable(graph[accesses.back()]).any();
      };
      if (std::ranges::any_of(graph.variables()[id].accesses, is_reached)) reached_.push_back(id);
    }
    mark(&Marks::reaching_later_fences, [&](const Event& event) {
      WaysIn ways = up_to(event.thread, event.time - 1);
      if (!std::ranges::binary_search(reached_, event.variable)) return ways;
      const seq_cst::Sources sources = seq_cst::before_fences_after(graph_, event);
      return ways | among(sources.events, &Marks::reaching) | fences_in(sources.fences_in);
    });
  }

  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t sum = 0;
    for (const Outlook::Carrier& carrier : outlook_.carriers()) {
      if (const std::uint64_t ways = through(carrier.clock))
        sum += carrier.with(engine::digest(ways));
    }
    for (const Outlook::Runner& runner : outlook_.runners()) sum += through(runner);
    for (const VariableId variable : reached_) sum += through_stores_of(variable);
    return sum;
  }

 private:
  /// Each covers an event and those before it in its thread.
  struct Marks {
    WaysIn entering;
    WaysIn reaching;
    WaysIn reaching_a_fence;
    WaysIn reaching_later_fences;
  };

  void mark(WaysIn Marks::* kind, auto of_event) {
    for (std::size_t thread = 0; thread < graph_.thread_count(); ++thread) {
      WaysIn so_far;
      for (std::uint32_t time = 1; time <= graph_.time_of(thread); ++time)
        marks_[graph_.id_at(thread, time)].*kind = so_far |= of_event(graph_.at(thread, time));
    }
  }

  [[nodiscard]] WaysIn entering(const Event& event) const {
    WaysIn ways;
    if (!event.is_seq_cst() || event.kind == Event::Kind::read) return ways;
    for (std::size_t bit = 0; const auto& [variable, oldest] : outlook_.open()) {
      std::uint32_t written = event.variable == variable ? event.place : 0;
      std::uint32_t seen = written;
      if (event.kind == Event::Kind::fence) {
        written = graph_.newest(event.past, variable, &Event::last_write_here).place;
        seen = graph_[graph_.newest(event.past, variable).store].place;
      }
      const std::size_t stores = graph_.variables()[variable].stores.size();
      for (std::size_t place = oldest + 1; place < stores; ++place, bit += 2) {
        ways[bit] = place <= written;
        ways[bit + 1] = place <= seen;
      }
    }
    return ways;
  }

  [[nodiscard]] const WaysIn& up_to(std::size_t thread, std::uint32_t time) const {
    return marks_[graph_.id_at(thread, time)].reaching;
  }
  [[nodiscard]] WaysIn among(const VectorClock& clock, WaysIn Marks::* kind) const {
    WaysIn ways;
    for (std::size_t thread = 0; thread < graph_.thread_count(); ++thread)
      ways |= marks_[graph_.id_at(thread, clock[thread])].*kind;
    return ways;
  }
  [[nodiscard]] WaysIn fences_in(const VectorClock& clock) const {
    return among(clock, &Marks::reaching_a_fence);
  }
  [[nodiscard]] WaysIn strongly_before(const VectorClock& clock) const {
    return among(seq_cst::strongly_before(graph_, clock), &Marks::reaching);
  }

  /// The ways out into a seq_cst access that follows this one on its variable.
  [[nodiscard]] WaysIn at_its_variable(const Event& access) const {
    return up_to(access.thread, access.last_seq_cst_here) | fences_in(access.past);
  }

  /// The ways out into whatever comes to know a clock.
  [[nodiscard]] std::uint64_t through(const VectorClock& clock) const {
    const WaysIn fences = fences_in(clock);
    const WaysIn to_fences = fences | among(clock, &Marks::reaching_later_fences);
    if (to_fences.none() && among(clock, &Marks::reaching).none()) return 0;
    std::uint64_t sum =
        engine::digest(digest_of(fences), digest_of(to_fences), digest_of(strongly_before(clock)));
    for (const VariableId variable : reached_) {
      WaysIn here;
      for (std::size_t thread = 0; thread < graph_.thread_count(); ++thread) {
        if (const Event* last = graph_.last_in(clock, variable, thread))
          here |= at_its_variable(*last);
      }
      if (here.any()) sum += engine::digest(graph_.variables()[variable].key, digest_of(here));
    }
    return sum;
  }

  /// The ways out along a thread. Some open only when it turns to another variable.
  [[nodiscard]] std::uint64_t through(const Outlook::Runner& runner) const {
    const Event& last = graph_.at(runner.thread, graph_.time_of(runner.thread));
    const WaysIn& own = up_to(runner.thread, last.time);
    const WaysIn if_it_stays =
        own | strongly_before(graph_.at(last.thread, last.last_elsewhere).past);
    const WaysIn strongly = strongly_before(last.past);
    std::uint64_t sum = engine::digest(runner.thread, digest_of(own));
    const bool may_stay = last.variable != nothing && !runner.next->takes_lock();
    if (may_stay && (if_it_stays != (own | strongly) || (own | strongly) != strongly))
      sum = engine::digest(sum, graph_.variables()[last.variable].key, digest_of(if_it_stays));
    return sum;
  }

  /// The ways out into an access at each place that is open.
  [[nodiscard]] std::uint64_t through_stores_of(VariableId id) const {
    const Graph::Variable& variable = graph_.variables()[id];
    std::uint64_t sum = 0;
    for (std::size_t rank = 2 * std::size_t{outlook_.oldest(id)}; rank < 2 * variable.stores.size();
         ++rank) {
      WaysIn accesses;
      WaysIn fences;
      const auto is_within = [&](const Event& each) { return graph_.rank(each) <= rank; };
      for (std::size_t thread = 0; thread < graph_.thread_count(); ++thread) {
        if (const Event* last = graph_.last_access(id, thread, is_within)) {
          // A read follows only fences, and a store follows the reads at its place too.
          if (rank % 2 == 1) accesses |= up_to(thread, last->last_seq_cst_here);
          fences |= fences_in(last->past);
        }
      }
      if (accesses.none() && fences.none()) continue;
      sum += engine::digest(variable.key, 2 * variable.stores.size() - rank, digest_of(accesses),
                            digest_of(fences));
    }
    return sum;
  }

  const Graph& graph_;
  const Outlook& outlook_;
  std::vector<Marks> marks_;
  boost::container::small_vector<VariableId, 16> reached_;  // by any way in
};

}  // namespace

std::optional<std::uint64_t> seq_cst_digest(const Graph& graph, const Outlook& outlook) {
  const auto has_seq_cst = [&](std::size_t thread) {
    return graph.at(thread, graph.time_of(thread)).last_seq_cst > 0;
  };
  if (std::ranges::none_of(std::views::iota(0UZ, graph.thread_count()), has_seq_cst)) return 0;
  std::size_t open_stores = 0;
  for (const auto& [variable, oldest] : outlook.open())
    open_stores += graph.variables()[variable].stores.size() - 1 - oldest;
  if (graph.size() > most_events || open_stores > most_open_stores) return {};
  return Paths(graph, outlook).digest();
}

}  // namespace ringside::engine
