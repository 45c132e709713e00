#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "model/trial.hpp"

namespace ringside::bench {

struct Result {
  double ours;
  double peer;
  std::string peer_name;
  std::string unit;
  double ratio;  ///< Above 1, we are ahead.
};

struct Row {
  std::string name;
  std::function<Result()> run;
};
using Rows = std::vector<Row>;

/// One way to run one side. It returns operations a second.
using Entrant = std::function<double(std::chrono::nanoseconds)>;
/// The ways in which a side can be tuned.
using Tunings = std::vector<Entrant>;

/// Picks each side's best tuning, runs the two in turn in short rounds, and takes the median of
/// the ratios of neighbouring rounds. So a change in the machine's mood falls on both alike.
[[nodiscard]] Result race(const Tunings& ours, const Tunings& peer, const std::string& peer_name,
                          const std::string& unit, int rounds = 15);

/// For a cost that must stay below a limit.
[[nodiscard]] inline Result against_budget(double cost, double budget, const std::string& unit) {
  return {cost, budget, "budget", unit, budget / std::max(cost, 1e-3)};
}

/// One tuning for each way of idling. `time` takes an Idling and a duration.
template <class Time>
[[nodiscard]] Tunings for_each_idling(Time time) {
  Tunings tunings;
  for (const int spins : {0, 100, 1000}) {
    tunings.emplace_back([=](std::chrono::nanoseconds duration) {
      return time(core::Idling{spins}, duration).throughput();
    });
  }
  return tunings;
}

[[nodiscard]] inline double seconds_taken(const std::function<void()>& action) {
  const auto began = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void add_ring_rows(Rows& rows);
void add_window_rows(Rows& rows);
void add_notify_rows(Rows& rows);
void add_engine_rows(Rows& rows);
void add_interface_rows(Rows& rows);
void add_file_rows(Rows& rows);

/// A full HAProxy ring of 1 GiB, made when it is first wanted.
[[nodiscard]] const std::string& large_ring_file();

/// Opens the window in this process, and prints one figure. Each of the interface's rows has a
/// process of its own, so that its launch and its memory are its own.
int probe_interface(const std::string& probe, int argc, char** argv);

}  // namespace ringside::bench
