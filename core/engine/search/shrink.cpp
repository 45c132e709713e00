#include <algorithm>
#include <bit>
#include <map>

#include "engine/search/search.hpp"

namespace ringside::engine {

namespace {

// A budget in steps and not in time, so that every machine finds the same schedule.
constexpr std::int64_t step_budget = 1'500'000;
// A switch takes a reader about as long to follow as this many steps.
constexpr std::size_t steps_per_switch = 4;

// A stale load is harder to follow than any number of those.
constexpr std::size_t steps_per_departure = longest_run * (1 + steps_per_switch);

/// A stretch in which one thread runs.
struct Turn {
  Choice thread;
  std::size_t steps;
};
using Plan = std::vector<Turn>;
/// By a thread, and how many steps it has taken.
using Departures = std::map<std::pair<Choice, std::size_t>, Departure>;

Plan plan_of(const Schedule& schedule) {
  Plan plan;
  for (const auto& [thread, departure] : schedule) {
    if (plan.empty() || plan.back().thread != thread) plan.push_back({thread, 0});
    ++plan.back().steps;
  }
  return plan;
}

Departures departures_in(const Schedule& schedule) {
  Departures departures;
  std::map<Choice, std::size_t> steps;
  for (const auto& [thread, departure] : schedule) {
    const std::size_t nth = steps[thread]++;
    if (departure) departures[{thread, nth}] = departure;
  }
  return departures;
}

std::size_t cost_of(const Schedule& schedule) {
  return schedule.size() + steps_per_switch * plan_of(schedule).size() +
         steps_per_departure * departures_in(schedule).size();
}

class Shrinker {
 public:
  Shrinker(const SubjectMaker& make, ViolationKind kind, const SearchOptions& options)
      : make_(make), kind_(kind), options_(options) {}

  Schedule run(const Schedule& failing) {
    best_ = follow(plan_of(failing), departures_in(failing)).value_or(failing);
    while (depart_less() || improve()) {
    }
    return best_;
  }

 private:
  bool depart_less() {
    const Schedule fresher = freshen(make_, best_, options_.instruments);
    if (fresher != best_ && try_out(plan_of(fresher), departures_in(fresher))) return true;
    const Departures departures = departures_in(best_);
    return std::ranges::any_of(departures, [&](const auto& each) {
      Departures others = departures;
      others.erase(each.first);
      return try_out(plan_of(best_), others);
    });
  }

  bool improve() {
    const Plan plan = plan_of(best_);
    for (std::size_t i = 0; i < plan.size(); ++i) {
      for (std::size_t cut = plan[i].steps; cut > 0; cut /= 2) {
        if (try_plan(plan, [&](Plan& edited) { edited[i].steps -= cut; })) return true;
      }
      // Letting a thread run on can make a later turn of it needless.
      if (try_plan(plan, [&](Plan& edited) { edited[i].steps = longest_run; })) return true;
      for (std::size_t to = 0; to < plan.size(); ++to) {
        if (to != i && try_plan(plan, [&](Plan& edited) { move_turn(edited, i, to); })) return true;
      }
    }
    return false;
  }

  static void move_turn(Plan& plan, std::size_t from, std::size_t to) {
    const Turn turn = plan[from];
    plan.erase(plan.begin() + static_cast<std::ptrdiff_t>(from));
    plan.insert(plan.begin() + static_cast<std::ptrdiff_t>(to), turn);
  }

  bool try_plan(Plan plan, auto edit) {
    edit(plan);
    return try_out(plan, departures_in(best_));
  }

  bool try_out(const Plan& plan, const Departures& departures) {
    if (budget_ <= 0 || options_.stop.stop_requested()) return false;
    const std::optional<Schedule> schedule = follow(plan, departures);
    if (!schedule || cost_of(*schedule) >= cost_of(best_)) return false;
    best_ = *schedule;
    return true;
  }

  /// Keeps to the plan where it can, and then runs to the end. Empty unless it fails as wanted.
  std::optional<Schedule> follow(const Plan& plan, const Departures& departures) {
    Execution execution(make_, options_.instruments);
    Schedule schedule;
    const bool wants_race = kind_ == data_race_kind;
    std::vector<std::size_t> steps(execution.thread_count());
    const auto play = [&](Turn turn) {
      for (; turn.steps > 0 && !(wants_race && execution.race()) && schedule.size() < longest_run;
           --turn.steps) {
        Move move(turn.thread);
        const auto wanted = departures.find({turn.thread, steps[turn.thread]});
        if (wanted != departures.end() && execution.allows({turn.thread, wanted->second}))
          move.departure = wanted->second;
        if (!execution.allows(move)) return;
        execution.advance(move);
        schedule.push_back(move);
        ++steps[turn.thread];
      }
    };
    std::ranges::for_each(plan, play);
    if (!plan.empty()) play({plan.back().thread, longest_run});
    for (std::size_t before = 0; !execution.is_over() && before != schedule.size() + 1;) {
      before = schedule.size() + 1;
      play({static_cast<Choice>(std::countr_zero(execution.enabled())), longest_run});
    }
    budget_ -= std::ssize(schedule) + 100;  // and about that for making the subject
    const Verdict verdict = execution.verdict();
    return verdict && verdict->kind == kind_ ? std::optional(schedule) : std::nullopt;
  }

  const SubjectMaker& make_;
  ViolationKind kind_;
  const SearchOptions& options_;
  Schedule best_;
  std::int64_t budget_ = step_budget;
};

}  // namespace

Schedule shrink(const SubjectMaker& make, const Schedule& failing, ViolationKind kind,
                const SearchOptions& options) {
  return Shrinker(make, kind, options).run(failing);
}

}  // namespace ringside::engine
