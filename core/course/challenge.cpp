#include <format>

#include "course/lesson.hpp"
#include "files/catalog.hpp"
#include "model/bad_input.hpp"
#include "model/wording.hpp"
#include "modes/explore/explore.hpp"
#include "modes/step/step_run.hpp"

namespace ringside::core {

namespace {

/// Who runs when, and then where each is stopped.
std::vector<std::string> scheduling_hints(const StepRun& solution) {
  std::vector<std::string> turns;
  std::vector<std::string> hints;
  const auto& steps = solution.steps();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i + 1 < steps.size() && steps[i + 1].thread == steps[i].thread) continue;
    turns.push_back(solution.play().cast[steps[i].step.thread].name);
    if (i + 1 < steps.size()) {
      hints.push_back(std::format("Turn {} ends at step {}, when {}.", turns.size(), i + 1,
                                  solution.describe(steps[i]).sentence));
    }
  }
  hints.insert(hints.begin(), std::format("It can be done in {}: {}.",
                                          counted(turns.size(), "turn"), joined(turns, ", then ")));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].departure)
      hints.push_back(std::format("At step {}, {}.", i + 1, solution.describe(steps[i]).sentence));
  }
  return hints;
}

/// Takes the scripts away, and hints at them.
std::vector<std::string> scripting_hints(Scenario& scenario) {
  std::vector<std::string> sizes;
  std::vector<std::string> texts;
  const auto take = [&](const std::string& owner, Script& script) {
    sizes.push_back(std::format("{} for {}", counted(script.size(), "operation"), owner));
    texts.push_back(
        std::format("For {}, try: {}.", owner, joined(names_of(script, &Operation::text), "; ")));
    script.clear();
  };
  for (ListenerSpec& listener : scenario.listeners) take(listener.name, listener.script);
  take(scenario.threads.front().name, scenario.threads.front().script);
  texts.insert(texts.begin(), std::format("It can be done with {}.", joined(sizes, " and ")));
  return texts;
}

}  // namespace

Lesson challenge_for(const std::string& flaw) {
  const Scenario solved = load_scenario(flaw);
  StepRun solution(solved);
  solution.follow(explore(solution.play(), {}).schedule);
  const bool one_thread = solved.threads.size() == 1;
  const bool is_weak = solved.flaw->needs == Needs::a_stale_load;

  Scenario given = solved;
  if (one_thread) given.description.clear();
  Page breaking{
      .text = std::format("{} Your goal is to bring this about: {} {}", solved.flaw->wrong_step,
                          solved.flaw->outcome,
                          one_thread ? "One thread is enough. Choose the operations in "
                                       "the Scripts tab, and step through them."
                          : is_weak ? "No order of the threads is enough: a load must be "
                                      "stale. The arrow beside a Step button chooses what it reads."
                                    : "You are the scheduler."),
      .mode = ModeId::step,
      .until = {until::Violated{{solved.flaw->violation}}},
      .hints = one_thread ? scripting_hints(given) : scheduling_hints(solution),
      .show_me = {{Move::Kind::fail}},
      .par = solution.position(),
      .after = "That breaks it."};
  breaking.scenario = given;
  if (one_thread) breaking.solved = solved;
  const Page repairing{
      .text =
          "The wrong step is beside the right one below. Read both, and then switch the flaw off.",
      .mode = ModeId::explore,
      .until = {until::Setting{"flaw", "none"}, ModeOutcome::holds},
      .show_me = {{.kind = Move::Kind::set, .setting = {"flaw", "none"}}},
      .after = "With the right step, no order of these threads goes wrong."};
  return {flaw, "Challenge: " + solved.title, {breaking, repairing}};
}

}  // namespace ringside::core
