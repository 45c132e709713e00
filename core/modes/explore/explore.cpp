#include "modes/explore/explore.hpp"

#include <array>
#include <cmath>
#include <format>

#include "engine/search/search.hpp"
#include "model/wording.hpp"

namespace ringside::core {

namespace {

using Result = Exploration::Result;

// After a latent violation, how many more runs to spend looking for one that a user would see.
constexpr std::uint64_t runs_after_a_latent_violation = 10'000;

/// A search under one model.
struct Pass : Exploration {
  bool wants_one_clock = false;
};

Pass search_once(const engine::SubjectMaker& make, engine::SearchOptions options,
                 std::uint64_t patience) {
  Pass found;
  options.on_run = [&](engine::Execution& execution, const engine::ScheduleSource& schedule) {
    found.wants_one_clock = found.wants_one_clock || execution.wants_one_clock();
    const Verdict verdict = execution.verdict();
    if (verdict && (!found.violation || (found.violation->latent && !verdict->latent))) {
      found.violation = verdict;
      found.schedule = schedule();
      // Not for a mere verdict, which is of other rules than the user's.
      if (options.progress != nullptr && patience > 0) options.progress->has_a_violation = true;
    }
    if (found.violation && patience > 0) --patience;
    return !found.violation || (found.violation->latent && patience > 0);
  };
  const engine::SearchEnd end = engine::search(make, options);
  found.executions = end.executions;
  found.met_step_limit = end.met_step_limit;
  if (found.violation) {
    found.result = Result::violated;
  } else if (end.exhausted) {
    if (const Verdict missed = engine::audit_states(make, options.instruments))
      throw std::logic_error("the search missed what a random run found: " + missed->message);
    found.result = Result::holds;
  }
  return found;
}

/// A second search, with no stale loads, makes the checks that need one clock. Its failures are
/// also easier to follow.
Exploration search_under(const engine::Rules& rules, const Play& play,
                         const engine::SearchOptions& options, std::uint64_t patience) {
  Pass found = search_once(play.maker(rules), options, patience);
  const bool needs_a_second =
      found.violation ? patience > 0 : found.result == Result::holds && found.wants_one_clock;
  if (rules.model == engine::MemoryModel::sc || !needs_a_second) return found;
  Pass second = search_once(play.maker({engine::MemoryModel::sc, rules.orders}), options, patience);
  found.executions = second.executions += found.executions;
  found.holds_under_sc = second.result == Result::holds;
  return found.violation && !second.violation ? found : second;
}

}  // namespace

std::size_t Exploration::stale_steps() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      schedule, [](const engine::Move& move) { return move.departure.is_stale(); }));
}

const char* name_of(Result result) {
  constexpr std::array names{"holds", "violated", "incomplete"};
  return names.at(static_cast<std::size_t>(result));
}

Exploration explore(const Play& play, const engine::SearchOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  Exploration found =
      search_under(play.scenario.rules, play, options, runs_after_a_latent_violation);
  if (found.violation) {
    found.schedule = engine::shrink(play.maker(), found.schedule, found.violation->kind, options);
    engine::Execution shortest(play.maker(), options.instruments);
    for (const engine::Move& move : found.schedule) shortest.advance(move);
    found.violation = shortest.verdict();
  }
  found.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return found;
}

Result verdict_under(const engine::Rules& rules, const Play& play,
                     const engine::SearchOptions& options) {
  return search_under(rules, play, options, 0).result;
}

std::string progress_sentence(const engine::SearchProgress& progress,
                              std::chrono::duration<double> so_far) {
  std::string sentence = std::format(
      "{} in {:.0f} s, and {}.", counted(progress.executions, "execution"), so_far.count(),
      progress.has_a_violation ? "a violation is being looked into" : "no violation so far");
  const double done = progress.share_done;
  if (done > 0 && so_far.count() >= 1)
    sentence += std::format(" At a guess, {:.0f} s or more to go.",
                            std::ceil(so_far.count() * (1 - done) / done));
  return sentence;
}

std::string staleness_sentence(const Exploration& found) {
  if (found.stale_steps() == 0) return {};
  return std::format("This run has {}.{}", counted(found.stale_steps(), "stale step"),
                     found.holds_under_sc ? " Under sequential consistency nothing fails." : "");
}

std::string step_limit_sentence() {
  static_assert(engine::longest_run == 200'000);
  return "A run may take at most 200,000 steps, and its threads had not finished by then.";
}

std::string_view why_the_flaw_hides(const Scenario& scenario) {
  if (scenario.flaw == nullptr || !scenario.rules.orders.empty()) return {};
  if (scenario.flaw->needs == Needs::a_stale_load &&
      scenario.rules.model == engine::MemoryModel::sc)
    return "The flaw is on, but it needs a stale load, and under sc there is none.";
  return "The flaw is on, but these scripts and settings do not bring it out. Others may.";
}

std::string bounds_of(const Play& play) {
  std::size_t operations = 0;
  for (const ThreadGroup& group : play.scenario.threads) operations += group.script.size();
  const engine::Rules& rules = play.scenario.rules;
  return std::format(
      "{} with {} in all{}. {}{}.", counted(play.scenario.threads.size(), "thread"),
      counted(operations, "operation"),
      play.was_bounded ? ": each role was bounded to at most two threads of a few operations" : "",
      rules.model == engine::MemoryModel::sc
          ? "Memory is sequentially consistent, so no load is stale"
          : "Every stale load that C++ allows is tried",
      rules.orders.empty() ? "" : ", with " + counted(rules.orders.size(), "order") + " changed");
}

}  // namespace ringside::core
