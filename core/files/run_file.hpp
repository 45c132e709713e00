/// The keys that format 2 adds to a scenario's file: its rules of memory, its schedule's choices of
/// store, and its story.
#pragma once

#include <string>

#include "files/toml_reader.hpp"
#include "model/scenario.hpp"

namespace ringside::core {

/// The scenario must have its threads already. Throws BadInput.
void read_run(const TableReader& file, Scenario& scenario);

/// Keys for the top of the file.
[[nodiscard]] std::string run_keys(const Scenario& scenario);
/// Tables for its end.
[[nodiscard]] std::string run_tables(const Scenario& scenario);

}  // namespace ringside::core
