#include "scenario/search/explore.hpp"

#include <format>
#include <print>
#include <ringside/sync/parking.hpp>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "scenario/scenario_file.hpp"
#include "ui/files/save.hpp"

namespace ringside::app {

namespace {

using scenario::Exploration;

constexpr double default_seconds = 60;

void print_as_json(const Exploration& found, const scenario::StepRun& run) {
  Json json{{"verdict", name_of(found.result)},
            {"executions", found.executions},
            {"violation", nullptr},
            {"bounds", bounds_of(run.play())},
            {"seconds", found.seconds}};
  if (found.violation) {
    json["violation"] = {{"kind", found.violation->kind},
                         {"message", found.violation->message},
                         {"steps", steps_as_json(run)}};
  }
  print_json(json);
}

void print_as_text(const Exploration& found, const scenario::StepRun& run) {
  const std::string effort = std::format(
      "{} in {:.2f} s", scenario::counted(found.executions, "execution"), found.seconds);
  print_steps(run);
  if (found.violation) {
    std::print("violated ({}): {}\nFound after {}.\n", found.violation->kind,
               found.violation->message, effort);
  } else if (found.result == Exploration::Result::holds) {
    std::print("holds: {}, which cover every interleaving.\n", effort);
    if (const scenario::Flaw* flaw = run.play().scenario.flaw)
      std::print("The flaw does no harm here. 'ringside explore {}' shows where it does.\n",
                 flaw->id);
  } else {
    std::print("incomplete: no violation in {}, but interleavings remain.\n", effort);
  }
  std::print("Bounds: {}\n", bounds_of(run.play()));
}

}  // namespace

Exit explore(const Arguments& arguments) {
  scenario::Scenario loaded = arguments.load();
  loaded.schedule.clear();
  if (!arguments.save.empty()) ui::check_writable(arguments.save);
  scenario::StepRun run(loaded);
  const std::chrono::duration<double> limit(arguments.seconds.value_or(default_seconds));
  const Exploration found =
      scenario::explore(run.play(), {.deadline = deadline_after(limit), .stop = interruption()});
  run.follow(found.schedule);
  if (found.violation && !arguments.save.empty())
    ui::save_file(arguments.save, to_toml(run.saved()));
  // After saving, as printing may fail.
  arguments.json ? print_as_json(found, run) : print_as_text(found, run);
  if (found.violation) return Exit::violation;
  return found.result == Exploration::Result::holds ? Exit::fine : Exit::incomplete;
}

}  // namespace ringside::app
