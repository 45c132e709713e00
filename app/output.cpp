#include "app/output.hpp"

#include <format>
#include <print>

namespace ringside::app {

void print_json(const Json& json) {
  // A file's name need not be UTF-8.
  std::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string source_of(const std::source_location& where) {
  return where.line() == 0 ? "" : std::format("{}:{}", where.file_name(), where.line());
}

Json steps_as_json(const core::StepRun& run) {
  Json steps = Json::array();
  for (const core::StepRecord& record : run.steps()) {
    const core::Fact fact = run.describe(record).fact;
    steps.push_back({{"thread", run.play().cast[record.step.thread].name},
                     {"operation", core::in_words(run.play().scenario.structure->phrases, fact)},
                     {"fact", core::notation_of(fact)},
                     {"source", source_of(record.step.access.where)},
                     {"during", record.activity}});
  }
  return steps;
}

void print_steps(const core::StepRun& run) {
  std::size_t number = 0;
  for (const core::StepRecord& record : run.steps()) {
    std::print("{:4}  {:<14}  {}  ({})\n", ++number, record.activity, run.describe(record).sentence,
               source_of(record.step.access.where));
  }
}

}  // namespace ringside::app
