/// The subcommands. Each returns the program's exit status, and throws BadInput for bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "files/catalog.hpp"

namespace ringside::app {

enum class Exit : std::uint8_t { fine = 0, violation = 1, bad_input = 2, incomplete = 3 };

/// What the command line said. Each subcommand reads its own part.
struct Arguments {
  std::string scenario;
  std::vector<std::string> overrides;
  std::vector<std::string> sweeps;
  std::size_t repeats = 5;
  std::optional<std::size_t> jobs;
  bool orders = false;
  bool json = false;
  bool csv = false;
  bool follow = false;
  bool handout = false;
  std::optional<double> seconds;
  std::string save;
  std::string out;
  std::string size = "1280x720";
  std::string theme = "dark";
  std::optional<std::size_t> step;

  [[nodiscard]] core::Scenario load() const { return core::load_scenario(scenario, overrides); }
};

Exit open_window(const Arguments& arguments);
Exit list(const Arguments& arguments);
Exit run(const Arguments& arguments);
Exit explore(const Arguments& arguments);
Exit replay(const Arguments& arguments);
Exit measure(const Arguments& arguments);
Exit dump(const Arguments& arguments);
Exit render(const Arguments& arguments);

}  // namespace ringside::app
