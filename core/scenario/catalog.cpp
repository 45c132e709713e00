#include "scenario/catalog.hpp"

#include <algorithm>
#include <filesystem>
#include <format>

#include "scenario/bad_input.hpp"
#include "scenario/files.hpp"
#include "scenario/lessons/lesson.hpp"
#include "scenario/scenario_file.hpp"
#include "scenario/source_text.hpp"

namespace ringside::scenario {

namespace {

Scenario open(const std::string& name) {
  const std::string path = std::format("resources/scenarios/{}.toml", normalised(name));
  if (const std::string_view text = embedded_text(path); !text.empty()) {
    return parse_scenario(text, normalised(name));
  }
  if (std::ranges::count(built_in_lesson_names(), normalised(name)) > 0) {
    throw BadInput(name, "this is a lesson, which opens only in the window");
  }
  std::error_code unreadable;
  if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(name, unreadable)) {
    if (std::filesystem::exists(name + ".toml", unreadable))
      throw BadInput("", unknown("scenario", name, {name + ".toml"}));
    throw BadInput("", unknown("scenario", name, built_in_names()) +
                           " Give a file, or a name from 'ringside list'");
  }
  return parse_scenario(read_file(name, limits::saved_run_bytes), name);
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names = names_of(structures(), &Structure::name);
  for (const Structure& structure : structures()) {
    for (const Flaw& flaw : structure.flaws) {
      if (flaw.id.starts_with(structure.name)) names.emplace_back(flaw.id);
    }
  }
  return names;
}

void apply_overrides(Scenario& scenario, const std::vector<std::string>& overrides) {
  for (const std::string& setting : overrides) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos) {
      throw BadInput("--set", std::format("expected KEY=VALUE, not {}", in_quotes(setting)));
    }
    scenario.set(setting.substr(0, equals), setting.substr(equals + 1), "--set");
  }
  scenario.check();
}

Scenario load_scenario(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  Scenario scenario = open(name_or_path);
  apply_overrides(scenario, overrides);
  return scenario;
}

}  // namespace ringside::scenario
