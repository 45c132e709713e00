#include "modes/explore/explore.hpp"

#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <format>
#include <print>
#include <ringside/sync/parking.hpp>
#include <thread>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/order_report.hpp"
#include "files/disk.hpp"
#include "files/knobs.hpp"
#include "files/scenario_file.hpp"
#include "model/wording.hpp"
#include "modes/measure/sweep.hpp"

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

/// Keeps a line up to date on a terminal, until it is stopped.
void show_progress(const std::stop_token& stop, const engine::SearchProgress& progress) {
  const auto began = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (
      !never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
    const std::string line =
        core::progress_sentence(progress, std::chrono::steady_clock::now() - began);
    std::fputs(("\r\x1b[K" + line).c_str(), stderr);
  }
  std::fputs("\r\x1b[K", stderr);
}

Json as_json(const Exploration& found, const core::StepRun& run) {
  Json json{
      {"verdict", name_of(found.result)}, {"memory", name_of(run.play().scenario.rules.model)},
      {"executions", found.executions},   {"violation", nullptr},
      {"bounds", bounds_of(run.play())},  {"met_step_limit", found.met_step_limit},
      {"seconds", found.seconds}};
  if (found.violation) {
    json["violation"] = {{"kind", found.violation->kind.name},
                         {"message", found.violation->message},
                         {"steps", steps_as_json(run)}};
  }
  return json;
}

void print_as_text(const Exploration& found, const core::StepRun& run) {
  const std::string effort =
      std::format("{} in {:.2f} s", core::counted(found.executions, "execution"), found.seconds);
  print_steps(run);
  if (found.violation) {
    std::print("violated ({}): {}\nFound after {}.\n", found.violation->kind.name,
               found.violation->message, effort);
    if (found.stale_steps() > 0) std::print("{}\n", staleness_sentence(found));
  } else if (found.result == Exploration::Result::holds) {
    std::print("holds: {}, which cover every interleaving.\n", effort);
    const core::Scenario& scenario = run.play().scenario;
    if (const std::string_view hiding = why_the_flaw_hides(scenario); !hiding.empty())
      std::print("{} Try 'ringside explore {}'.\n", hiding, scenario.flaw->id);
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
  engine::SearchProgress progress;
  const engine::SearchOptions options{.deadline = deadline_after(limit),
                                      .stop = interruption(),
                                      .jobs = arguments.jobs.value_or(core::cores()),
                                      .progress = &progress};
  std::optional<std::jthread> ticker;
  if (isatty(STDERR_FILENO) == 1) ticker.emplace(show_progress, std::cref(progress));
  const Exploration found = core::explore(run.play(), options);
  const core::OrderStudy study =
      arguments.orders ? study_orders(run.play(), found.result, core::knob_at, options)
                       : core::OrderStudy();
  ticker.reset();
  run.follow(found.schedule);
  if (found.violation && !arguments.save.empty()) save_scenario(arguments.save, run.saved());
  // After saving, as printing may fail.
  if (arguments.json) {
    Json json = as_json(found, run);
    if (arguments.orders) add_to_json(json, study, found);
    print_json(json);
  } else {
    print_as_text(found, run);
    if (arguments.orders) print_study(study, found);
  }
  if (found.violation) return Exit::violation;
  if (!arguments.save.empty()) {
    std::error_code absent;
    std::fflush(stdout);
    std::print(stderr, "ringside: nothing was saved, as no run failed{}\n",
               std::filesystem::is_regular_file(arguments.save, absent)
                   ? std::format("; {} still has what it had", arguments.save)
                   : "");
  }
  return found.result == Exploration::Result::holds && study.is_complete ? Exit::fine
                                                                         : Exit::incomplete;
}

}  // namespace ringside::app
