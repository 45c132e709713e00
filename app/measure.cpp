#include <unistd.h>

#include <format>
#include <print>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "modes/measure/sweep.hpp"

namespace ringside::app {

namespace {

using core::Sweep;

void print_table(const Sweep& sweep) {
  std::size_t width = 0;
  for (const Sweep::Point& point : sweep.points())
    width = std::max(width, sweep.name_of(point).size());
  std::print("{:{}}  {:>26}  {:>9}  {:>9}  {:>8}  {:>9}\n", "", width,
             std::format("M {}/s (least, most)", sweep.structure().measuring.unit), "p50 ns",
             "p99 ns", "dropped", "mutex M/s");
  for (const Sweep::Point& point : sweep.points()) {
    if (point.timings.repeats.empty()) continue;
    const core::Spread rate = point.timings.throughput();
    std::print(
        "{:{}}  {:>26}  {:9.0f}  {:9.0f}  {:7.1f}%  {:9.2f}{}\n", sweep.name_of(point), width,
        std::format("{:.2f} ({:.2f}, {:.2f})", rate.median / 1e6, rate.least / 1e6,
                    rate.most / 1e6),
        point.timings.p50().median, point.timings.p99().median, 100 * point.timings.share_refused(),
        sweep.baseline_of(point).throughput().median / 1e6,
        threads_in(point.scenario) > core::cores() ? "  more threads than cores" : "");
  }
  std::print("{}\n", sweep.conclusion());
}

}  // namespace

Exit measure(const Arguments& arguments) {
  const core::Scenario loaded = arguments.load();
  std::vector<core::Axis> axes;
  for (const std::string& text : arguments.sweeps) axes.push_back(core::Axis::parse(text));
  if (axes.empty()) axes = core::usual_axes(*loaded.structure);
  Sweep::Effort effort{.repeats = arguments.repeats};
  if (arguments.seconds) {
    effort.trial = std::chrono::duration_cast<std::chrono::nanoseconds>(
                       std::chrono::duration<double>(*arguments.seconds)) /
                   effort.repeats;
  }
  Sweep sweep(loaded, axes, effort);
  const bool shows_progress = isatty(STDERR_FILENO) != 0;
  const std::stop_token stop = interruption();
  try {
    for (; !sweep.is_done() && !stop.stop_requested(); sweep.advance()) {
      if (shows_progress) {
        std::print(stderr, "\rTrial {} of {}, about {:.0f} s left \x1b[K", sweep.trials_done() + 1,
                   sweep.trials(), sweep.seconds_left());
      }
    }
  } catch (const core::WrongResult& wrong) {
    std::print(stderr, "ringside: {}\n", wrong.what());
    return Exit::violation;
  }
  if (shows_progress) std::print(stderr, "\r\x1b[K");
  if (arguments.json || arguments.csv) {
    std::print("{}", arguments.json ? core::to_json({sweep}) : core::to_csv({sweep}));
    if (shows_progress) std::print(stderr, "{}\n", sweep.conclusion());
  } else {
    print_table(sweep);
  }
  return sweep.is_done() ? Exit::fine : Exit::incomplete;
}

}  // namespace ringside::app
