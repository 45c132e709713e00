/// What several subcommands print alike.
#pragma once

#include <format>
#include <nlohmann/json.hpp>
#include <print>
#include <source_location>
#include <string>

#include "modes/step/step_run.hpp"

namespace ringside::app {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& json) {
  // A file's name need not be UTF-8.
  std::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

/// "core/ringside/ring/ring.hpp:142", or nothing.
[[nodiscard]] inline std::string source_of(const engine::Site& site) {
  return site.line == 0 ? "" : std::format("{}:{}", site.file, site.line);
}
[[nodiscard]] inline std::string source_of(const std::source_location& where) {
  return source_of(engine::Site::of(where));
}

[[nodiscard]] inline Json steps_as_json(const core::StepRun& run) {
  Json steps = Json::array();
  for (const core::StepRecord& record : run.steps()) {
    const core::Fact fact = run.describe(record).fact;
    steps.push_back({{"thread", run.play().cast[record.step.thread].name},
                     {"operation", core::in_words(run.play().scenario.structure->phrases, fact)},
                     {"fact", core::notation_of(fact)},
                     {"source", source_of(record.step.access.where)},
                     {"during", record.activity},
                     {"stale", record.departure.is_stale()}});
  }
  return steps;
}

inline void print_steps(const core::StepRun& run) {
  std::size_t number = 0;
  for (const core::StepRecord& record : run.steps()) {
    std::print("{:4}  {:<14}  {}  ({})\n", ++number, record.activity, run.describe(record).sentence,
               source_of(record.step.access.where));
  }
}

}  // namespace ringside::app
