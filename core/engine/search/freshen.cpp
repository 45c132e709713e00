/// The search takes steps in whatever order suits it, and makes up for that with stale loads. Most
/// of these are needless: the load could have come before the store that it missed.

#include <algorithm>
#include <ranges>

#include "engine/search/search.hpp"

namespace ringside::engine {

namespace {

// It takes a time that grows with the square of the steps.
constexpr std::size_t most_steps = 1000;

struct Placed {
  Move move;
  Footprint footprint;
  std::vector<std::uint32_t> sources;
  std::vector<const Event*> accesses{};  ///< An update counts as its write.
  std::size_t waits_for = 0;             ///< Steps that must come first, and have not.
  std::size_t makes_stale = 0;           ///< Steps that would miss its store if it came now.
  bool is_taken = false;
};

class Freshener {
 public:
  Freshener(const SubjectMaker& make, const Schedule& schedule, const Instruments& instruments)
      : run_(make, instruments.for_a_search()), graph_(run_.memory().graph()) {
    for (const Move& move : schedule) {
      const Execution::Taken& taken = run_.advance(move);
      steps_.push_back({move, taken.footprint, {taken.sources.begin(), taken.sources.end()}});
    }
    for (EventId id = 0; id < graph_.size(); ++id) {
      const Event& event = graph_[id];
      if (event.variable == nothing || event.step == nothing) continue;
      if (event.is_update) steps_[event.step].accesses.pop_back();
      steps_[event.step].accesses.push_back(&event);
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) count(i, +1);
  }

  Schedule reordered() {
    Schedule schedule;
    while (schedule.size() < steps_.size()) {
      const auto cost = [&](const Placed& step) {
        return std::tuple(step.is_taken || step.waits_for > 0, step.makes_stale,
                          !schedule.empty() && schedule.back().thread != step.move.thread);
      };
      const auto next = std::ranges::min_element(steps_, {}, cost);
      schedule.push_back(as_it_is_now(*next));
      next->is_taken = true;
      count(static_cast<std::size_t>(next - steps_.begin()), -1);
    }
    return schedule;
  }

 private:
  [[nodiscard]] bool misses(const Event& access, const Placed& step) const {
    return std::ranges::any_of(step.accesses, [&](const Event* store) {
      return store->writes() && store->variable == access.variable &&
             graph_.rank(*store) > graph_.rank(access);
    });
  }

  /// Adds a step to the counts of the others, or takes it off.
  void count(std::size_t index, int sign) {
    const Placed& step = steps_[index];
    const auto change = static_cast<std::size_t>(sign);
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      Placed& other = steps_[i];
      if (i > index &&
          (other.move.thread == step.move.thread || std::ranges::contains(other.sources, index) ||
           !step.footprint.commutes_with(other.footprint))) {
        other.waits_for += change;
      }
      if (std::ranges::any_of(step.accesses,
                              [&](const Event* each) { return misses(*each, other); }))
        other.makes_stale += change;
    }
  }

  [[nodiscard]] Move as_it_is_now(const Placed& step) const {
    Move move = step.move;
    auto& back = move.departure.back;
    back.clear();
    for (const Event* access : step.accesses) {
      back.push_back(static_cast<std::uint32_t>(std::ranges::count_if(
          steps_, [&](const Placed& other) { return other.is_taken && misses(*access, other); })));
    }
    while (!back.empty() && back.back() == 0) back.pop_back();
    return move;
  }

  Execution run_;
  const Graph& graph_;
  std::vector<Placed> steps_;
};

}  // namespace

Schedule freshen(const SubjectMaker& make, const Schedule& schedule,
                 const Instruments& instruments) {
  const auto is_stale = [](const Move& move) { return move.departure.is_stale(); };
  if (schedule.size() > most_steps || std::ranges::none_of(schedule, is_stale)) return schedule;
  return Freshener(make, schedule, instruments).reordered();
}

}  // namespace ringside::engine
