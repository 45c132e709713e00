#include "modes/explore/explore.hpp"

#include <filesystem>
#include <format>
#include <print>
#include <ringside/sync/parking.hpp>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "files/disk.hpp"
#include "files/scenario_file.hpp"
#include "model/wording.hpp"

namespace ringside::app {

namespace {

using core::Exploration;

constexpr double default_seconds = 60;

void check_place_to_save(const Arguments& arguments, const core::Scenario& run) {
  core::check_writable(arguments.save);
  if (core::is_same_file(arguments.save, arguments.scenario) &&
      saving_would_lose_words(arguments.save, run)) {
    throw core::BadInput(arguments.save,
                         "this is the scenario itself, and a saved run would not keep its "
                         "comments or roles; give --save another name");
  }
}

void print_as_json(const Exploration& found, const core::StepRun& run) {
  Json json{{"verdict", name_of(found.result)},
            {"executions", found.executions},
            {"violation", nullptr},
            {"bounds", bounds_of(run.play())},
            {"met_step_limit", found.met_step_limit},
            {"seconds", found.seconds}};
  if (found.violation) {
    json["violation"] = {{"kind", found.violation->kind.name},
                         {"message", found.violation->message},
                         {"steps", steps_as_json(run)}};
  }
  print_json(json);
}

void print_as_text(const Exploration& found, const core::StepRun& run) {
  const std::string effort =
      std::format("{} in {:.2f} s", core::counted(found.executions, "execution"), found.seconds);
  print_steps(run);
  if (found.violation) {
    std::print("violated ({}): {}\nFound after {}.\n", found.violation->kind.name,
               found.violation->message, effort);
  } else if (found.result == Exploration::Result::holds) {
    std::print("holds: {}, which cover every interleaving.\n", effort);
    if (const core::Flaw* flaw = run.play().scenario.flaw)
      std::print(
          "These scripts do not bring the flaw out, though others may. Try 'ringside "
          "explore {}'.\n",
          flaw->id);
  } else if (found.met_step_limit) {
    std::print("incomplete: no violation in {}. {}\n", effort, core::step_limit_sentence());
  } else {
    std::print("incomplete: no violation in {}, but interleavings remain.\n", effort);
  }
  std::print("Bounds: {}\n", bounds_of(run.play()));
}

}  // namespace

Exit explore(const Arguments& arguments) {
  core::Scenario loaded = arguments.load();
  loaded.schedule.clear();
  core::StepRun run(loaded);
  if (!arguments.save.empty()) check_place_to_save(arguments, run.saved());
  const std::chrono::duration<double> limit(arguments.seconds.value_or(default_seconds));
  const Exploration found =
      core::explore(run.play(), {.deadline = deadline_after(limit), .stop = interruption()});
  run.follow(found.schedule);
  if (found.violation && !arguments.save.empty()) save_scenario(arguments.save, run.saved());
  // After saving, as printing may fail.
  arguments.json ? print_as_json(found, run) : print_as_text(found, run);
  if (found.violation) return Exit::violation;
  if (!arguments.save.empty()) {
    std::error_code absent;
    std::fflush(stdout);
    std::print(stderr, "ringside: nothing was saved, as no run failed{}\n",
               std::filesystem::is_regular_file(arguments.save, absent)
                   ? std::format("; {} still has what it had", arguments.save)
                   : "");
  }
  return found.result == Exploration::Result::holds ? Exit::fine : Exit::incomplete;
}

}  // namespace ringside::app
