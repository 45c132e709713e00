#include "modes/step/saved_schedule.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <format>
#include <map>
#include <ranges>

#include "engine/search/search.hpp"
#include "model/bad_input.hpp"
#include "modes/step/story.hpp"

namespace ringside::core {

using engine::Choice;
using engine::Execution;

namespace {

// A budget in runs and not in time, so that every machine finds the same one.
constexpr int most_runs_searched = 50'000;
// How far to look among a thread's saved steps for the one that it is about to take.
constexpr std::size_t steps_looked_ahead = 4;

/// How a run ends, or stands when its schedule does.
struct End {
  std::optional<engine::ViolationKind> violation;
  bool is_over;

  static End of(const Execution& run) {
    const Verdict verdict = run.verdict();
    return {verdict ? std::optional(verdict->kind) : std::nullopt, run.is_over()};
  }
  [[nodiscard]] bool is_reached_by(const Execution& run) const {
    const End reached = of(run);
    return reached.violation == violation && (reached.is_over || !is_over);
  }
};

struct SavedStep {
  Choice thread;
  std::uint64_t operation;
  std::string name;
  engine::Departure departure;

  [[nodiscard]] engine::Move move() const { return {thread, departure}; }
};

/// What a schedule comes to if it is taken at its word.
struct Telling {
  std::vector<SavedStep> steps;
  std::optional<Misfit> misfit;
  End end;

  [[nodiscard]] engine::Schedule schedule() const {
    return steps | std::views::transform(&SavedStep::move) | std::ranges::to<engine::Schedule>();
  }
};

std::optional<Choice> thread_named(const Cast& cast, const std::string& name) {
  const auto& members = cast.members();
  auto found = std::ranges::find(members, name, &Identity::name);
  if (found == members.end()) {
    found = std::ranges::find(members, normalised(name),
                              [](const Identity& each) { return normalised(each.name); });
  }
  return found == members.end() ? std::nullopt : std::optional<Choice>(found - members.begin());
}

std::string why_not(Execution& run, Choice thread, const ScheduledStep& saved) {
  if (run.is_over()) return "the run has ended";
  const bool is_allowed = run.allows({thread, saved.departure});
  if (!is_allowed && !run.can_step(thread))
    return std::format("{} cannot take a step", saved.thread);
  if (const std::string next = step_name(run.next_of(thread));
      !saved.step.empty() && next != saved.step) {
    return std::format("{} would now {}, not {}", saved.thread, in_quotes(next),
                       in_quotes(saved.step));
  }
  return is_allowed
             ? ""
             : std::format("the memory model does not let {} make that choice", saved.thread);
}

Telling follow_exactly(const Play& play, engine::Instruments instruments) {
  Execution run(play.maker(), std::move(instruments));
  Telling story{};
  for (const ScheduledStep& saved :
       play.scenario.schedule | std::views::take(engine::longest_run)) {
    const auto thread = thread_named(play.cast, saved.thread);
    const std::string cause = thread ? why_not(run, *thread, saved)
                                     : "there is no thread named " + in_quotes(saved.thread);
    if (!thread || !cause.empty()) {
      story.misfit = {story.steps.size(), cause};
      break;
    }
    const Execution::Taken& taken = run.advance({*thread, saved.departure});
    story.steps.push_back(
        {*thread, taken.operation, step_name(taken.step.access), saved.departure});
  }
  story.end = End::of(run);
  return story;
}

/// Tells a story with today's steps. Each thread keeps pace with its saved self, an operation at a
/// time, and the threads take turns as they did.
class Retelling {
 public:
  Retelling(const Play& play, const Telling& story)
      : run_(play.maker()), to_come_(run_.thread_count()) {
    for (const SavedStep& step : story.steps) to_come_[step.thread].push_back(&step);
    // A thread that is now blocked where it was not catches up as soon as it can.
    while (const std::optional<Choice> thread = next_in_turn()) retell_step(*thread);
    while (story.end.is_over && !run_.is_over() && advance(first_enabled())) {
    }
  }

  [[nodiscard]] const engine::Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Execution& run() const { return run_; }
  [[nodiscard]] bool was_spared_a_deadlock() const {
    return static_cast<Stage&>(run_.subject()).world().was_spared_a_deadlock();
  }

 private:
  [[nodiscard]] Choice first_enabled() const {
    return static_cast<Choice>(std::countr_zero(run_.enabled()));
  }

  [[nodiscard]] std::optional<Choice> next_in_turn() const {
    const SavedStep* earliest = nullptr;
    for (Choice thread = 0; thread < to_come_.size(); ++thread) {
      if (to_come_[thread].empty() || !run_.can_step(thread)) continue;
      if (earliest == nullptr || to_come_[thread].front() < earliest)
        earliest = to_come_[thread].front();
    }
    if (earliest == nullptr || schedule_.size() == engine::longest_run) return std::nullopt;
    return earliest->thread;
  }

  void retell_step(Choice thread) {
    auto& saved = to_come_[thread];
    const std::uint64_t operation = run_.operations_of(thread);
    const std::string next = step_name(run_.next_of(thread));
    const auto is_next = [&](const SavedStep* step) {
      return step->operation == operation && step->name == next;
    };
    if (is_next(saved.front())) {
      advance(saved.front()->move()) || advance(thread);
      saved.pop_front();
      // What an operation has gained at its end is taken at once, before anything can change.
      if (!saved.empty() && saved.front()->operation > operation) finish(thread, operation);
    } else if (saved.front()->operation < operation ||
               std::ranges::any_of(saved | std::views::take(steps_looked_ahead), is_next)) {
      saved.pop_front();  // a step that is no more
    } else {
      advance(thread);  // a new one
    }
  }

  void finish(Choice thread, std::uint64_t operation) {
    while (run_.operations_of(thread) == operation && advance(thread)) {
    }
  }

  bool advance(const engine::Move& move) {
    if (!run_.allows(move) || schedule_.size() == engine::longest_run) return false;
    run_.advance(move);
    schedule_.push_back(move);
    return true;
  }

  Execution run_;
  std::vector<std::deque<const SavedStep*>> to_come_;
  engine::Schedule schedule_;
};

/// Among the runs with no stale load, and then among those that the scenario allows.
std::optional<engine::Schedule> search_for(const auto& is_wanted, const Play& play,
                                           const std::stop_token& stop) {
  const engine::Rules& rules = play.scenario.rules;
  std::optional<engine::Schedule> found;
  const auto search_under = [&](engine::MemoryModel model) {
    int runs = 0;
    const auto on_run = [&](const Execution& run, const engine::ScheduleSource& schedule) {
      if (is_wanted(run)) found = schedule();
      return !found && ++runs < most_runs_searched;
    };
    engine::search(play.maker({model, rules.orders}), {.stop = stop, .on_run = on_run});
  };
  search_under(engine::MemoryModel::sc);
  if (!found && rules.model != engine::MemoryModel::sc) search_under(rules.model);
  if (!found) return {};
  return engine::freshen(play.maker(), *found, {});
}

/// The saved steps, each with the operation that the story says it was part of.
std::optional<Telling> as_the_story_has_it(const Play& play) {
  const Scenario& saved = play.scenario;
  Telling telling{.steps = {}, .misfit = {}, .end = {{}, saved.story.is_over}};
  std::map<std::string, std::vector<std::size_t>> beginnings;
  for (const Story::Act& act : saved.story.acts) beginnings[act.thread].push_back(act.first_step);
  for (const ScheduledStep& step : saved.schedule | std::views::take(engine::longest_run)) {
    const std::optional<Choice> thread = thread_named(play.cast, step.thread);
    const auto& firsts = beginnings[step.thread];
    const auto begun = std::ranges::upper_bound(firsts, telling.steps.size() + 1) - firsts.begin();
    if (!thread || begun == 0) return {};
    telling.steps.push_back(
        {*thread, static_cast<std::uint64_t>(begun - 1), step.step, step.departure});
  }
  return telling;
}

/// For steps of format 2 that no longer fit. If no run tells the story, they are left as they are.
Fit fit_to_story(const Play& play, Fit as_it_stands, const std::stop_token& stop) {
  const Story& story = play.scenario.story;
  const std::optional<Telling> telling = as_the_story_has_it(play);
  if (!telling) return as_it_stands;
  const TellsStory tells_it(play);
  const Retelling retold(play, *telling);
  if (tells_it(retold.run())) return {retold.schedule(), {}, Refit::same_story};
  if (!story.is_over) return as_it_stands;
  if (auto found = search_for(tells_it, play, stop))
    return {std::move(*found), {}, Refit::same_story};
  as_it_stands.was_cut_short = stop.stop_requested();
  return as_it_stands;
}

}  // namespace

std::string step_name(const engine::Access& access) {
  if (access.action == engine::Action::fence) return "fence";
  // In the order of engine::Action.
  static constexpr std::array verbs{"load", "store", "swap", "add",    "subtract", "or",
                                    "and",  "cas",   "lock", "unlock", "share",    "unshare",
                                    "wait", "sleep", "read", "write",  "renew",    "do"};
  static_assert(verbs.size() == std::to_underlying(engine::Action::act) + 1);
  return std::format("{} {}", verbs.at(std::to_underlying(access.action)), access.label.name);
}

std::string Misfit::sentence() const {
  return std::format("the schedule stops fitting at step {}: {}", step + 1, cause);
}

std::string_view sentence_for(Refit refit) {
  switch (refit) {
    case Refit::not_needed: break;
    case Refit::same_end:
      return "The library's steps have changed since this run was saved. This is the nearest run "
             "that comes to the same end.";
    case Refit::same_story:
      return "The saved steps no longer fit. This is the nearest run in which each operation comes "
             "to the same result, and that ends in the same way.";
    case Refit::fault_was_fixed:
      return "When this run was saved, a mover in it waited for ever for a handle that it held "
             "itself. That fault is fixed: a mover now stops at such a handle, so the run ends "
             "differently.";
    case Refit::other_end:
      return "The library's steps have changed since this run was saved. This is the nearest run, "
             "and none was found that ends as it did.";
  }
  return {};
}

// Format 1 has only the steps, so what they came to is learnt by taking them with the library's
// newer steps left out. That run is never shown.
Fit fit_saved_schedule(const Play& play, const std::stop_token& stop) {
  if (play.scenario.schedule.empty()) return {};
  const Telling today = follow_exactly(play, {});
  Fit as_it_stands{today.schedule(), today.misfit};
  if (play.scenario.schedule_format > 1)
    return today.misfit ? fit_to_story(play, as_it_stands, stop) : as_it_stands;
  const Telling story = follow_exactly(play, {.as_in_format_1 = true});
  if (story.misfit && today.steps.size() >= story.steps.size()) return as_it_stands;

  const Retelling retold(play, story);
  Fit fit{retold.schedule(), story.misfit, Refit::same_end};
  const auto is_reached = [&](const Execution& run) { return story.end.is_reached_by(run); };
  if (is_reached(retold.run())) {
    if (fit.schedule == story.schedule()) fit.refit = Refit::not_needed;
  } else if (retold.was_spared_a_deadlock()) {
    fit.refit = Refit::fault_was_fixed;
  } else if (auto found = search_for(is_reached, play, stop)) {
    fit.schedule = story.end.violation
                       ? engine::shrink(play.maker(), *found, *story.end.violation, {.stop = stop})
                       : std::move(*found);
  } else {
    fit.refit = Refit::other_end;
    fit.was_cut_short = stop.stop_requested();
  }
  return fit;
}

}  // namespace ringside::core
