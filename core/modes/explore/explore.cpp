#include "modes/explore/explore.hpp"

#include <array>
#include <format>

#include "engine/search/search.hpp"
#include "model/wording.hpp"

namespace ringside::core {

// After a latent violation, how many more runs to spend looking for one that a user would see.
constexpr std::uint64_t runs_after_a_latent_violation = 10'000;

const char* name_of(Exploration::Result result) {
  constexpr std::array names{"holds", "violated", "incomplete"};
  return names.at(static_cast<std::size_t>(result));
}

Exploration explore(const Play& play, engine::SearchOptions options,
                    std::atomic<std::uint64_t>* progress) {
  const auto began = std::chrono::steady_clock::now();
  const engine::SubjectMaker make = play.maker();
  Exploration found;
  std::uint64_t patience = runs_after_a_latent_violation;
  options.on_run = [&](engine::Execution& execution, const engine::Schedule& schedule) {
    if (progress != nullptr) progress->fetch_add(1, std::memory_order_relaxed);
    const Verdict verdict = execution.verdict();
    if (verdict && (!found.violation || !verdict->latent)) {
      found.violation = verdict;
      found.schedule = schedule;
    }
    return !found.violation || (found.violation->latent && --patience > 0);
  };
  const engine::SearchEnd end = engine::search(make, options);
  found.executions = end.executions;
  found.met_step_limit = end.met_step_limit;
  if (found.violation) {
    found.result = Exploration::Result::violated;
    found.schedule = engine::shrink(make, found.schedule, found.violation->kind, options);
    engine::Execution shortest(make, options.instruments);
    for (const engine::Choice thread : found.schedule) shortest.advance(thread);
    found.violation = shortest.verdict();
  } else if (end.exhausted) {
    if (const Verdict missed = engine::audit_states(make, options.instruments))
      throw std::logic_error("the search missed what a random run found: " + missed->message);
    found.result = Exploration::Result::holds;
  }
  found.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return found;
}

std::string step_limit_sentence() {
  static_assert(engine::longest_run == 200'000);
  return "A run may take at most 200,000 steps, and its threads had not finished by then.";
}

std::string bounds_of(const Play& play) {
  std::size_t operations = 0;
  for (const ThreadGroup& group : play.scenario.threads) operations += group.script.size();
  return std::format(
      "{} with {} in all{}. No load returns a stale value.",
      counted(play.scenario.threads.size(), "thread"), counted(operations, "operation"),
      play.was_bounded ? ": each role was bounded to at most two threads of a few operations" : "");
}

}  // namespace ringside::core
