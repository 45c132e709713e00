#include <CLI/CLI.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <print>

#include "modes/measure/sweep.hpp"
#include "tests/benchmarks/bench.hpp"

namespace ringside::bench {

namespace {

using namespace std::chrono_literals;
using core::Spread;

constexpr auto round_time = 40ms;

const Entrant& best_of(const Tunings& tunings) {
  if (tunings.size() == 1) return tunings.front();
  std::vector<std::vector<double>> rates(tunings.size());
  for (int round = 0; round < 3; ++round) {
    for (std::size_t i = 0; i < tunings.size(); ++i) rates[i].push_back(tunings[i](round_time / 2));
  }
  const auto best =
      std::ranges::max_element(rates, {}, [](const auto& each) { return Spread::of(each).median; });
  return tunings[static_cast<std::size_t>(best - rates.begin())];
}

int run_rows(const std::string& filter, bool as_json) {
  Rows rows;
  for (const auto add : {add_ring_rows, add_window_rows, add_notify_rows, add_engine_rows,
                         add_interface_rows, add_file_rows})
    add(rows);
  std::erase_if(rows, [&](const Row& row) { return !row.name.contains(filter); });
  if (rows.empty()) throw std::invalid_argument(std::format("no row has '{}' in its name", filter));
  std::FILE* table = as_json ? stderr : stdout;
  std::print(table, "{} cores; a row with more threads than that shares them.\n", core::cores());
  auto json = nlohmann::ordered_json::array();
  for (const Row& row : rows) {
    const Result result = row.run();
    json.push_back({{"row", row.name},
                    {"ours", result.ours},
                    {"peer", result.peer},
                    {"peer_name", result.peer_name},
                    {"unit", result.unit},
                    {"ratio", result.ratio}});
    std::print(table, "{:<30} {:>9.4g} {:>9.4g} {:<14} {:>8.2f}x  {}\n", row.name, result.ours,
               result.peer, result.unit, result.ratio, result.peer_name);
    std::fflush(table);
  }
  if (as_json) std::print("{}\n", json.dump(2));
  return 0;
}

}  // namespace

Result race(const Tunings& ours, const Tunings& peer, const std::string& peer_name,
            const std::string& unit, int rounds) {
  const Entrant& our_best = best_of(ours);
  const Entrant& peer_best = best_of(peer);
  std::vector<double> our_rates;
  std::vector<double> peer_rates;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    our_rates.push_back(our_best(round_time));
    peer_rates.push_back(peer_best(round_time));
    ratios.push_back(our_rates.back() / std::max(peer_rates.back(), 1.0));
  }
  return {Spread::of(our_rates).median / 1e6, Spread::of(peer_rates).median / 1e6, peer_name,
          "M " + unit + "/s", Spread::of(ratios).median};
}

}  // namespace ringside::bench

int main(int argc, char** argv) try {
  CLI::App program("Times Ringside beside its peers.", "./run bench");
  std::string filter;
  std::string probe;
  bool as_json = false;
  program.add_option("--filter", filter, "Only the rows with this in their names");
  program.add_flag("--json", as_json, "Print JSON");
  program.add_option("--probe", probe)->group("");
  CLI11_PARSE(program, argc, argv);
  return probe.empty() ? ringside::bench::run_rows(filter, as_json)
                       : ringside::bench::probe_interface(probe, argc, argv);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
