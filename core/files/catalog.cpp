#include "files/catalog.hpp"

#include <algorithm>
#include <filesystem>
#include <format>

#include "files/disk.hpp"
#include "files/scenario_file.hpp"
#include "files/source_text.hpp"
#include "model/bad_input.hpp"
#include "structures/registry.hpp"

namespace ringside::core {

namespace {

Scenario open(const std::string& name) {
  const std::string ending = std::format("/{}.toml", normalised(name));
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("core/structures/") && path.ends_with(ending) && !name.contains('/'))
      return parse_scenario(text, normalised(name));
  }
  if (std::ranges::count(built_in_lesson_names(), normalised(name)) > 0)
    throw BadInput(name, "this is a lesson, which opens only in the window");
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
    for (const Flaw* flaw : structure.flaws) {
      if (flaw->id.starts_with(structure.name)) names.emplace_back(flaw->id);
    }
  }
  return names;
}

std::vector<BuiltInLesson> built_in_lessons() {
  std::vector<BuiltInLesson> lessons;
  for (const auto& [path, text] : embedded_files()) {
    // "resources/lessons/03-barriers.toml" is "lesson-barriers".
    if (!path.starts_with("resources/lessons/")) continue;
    const std::string stem = std::filesystem::path(path).stem().string();
    lessons.push_back({"lesson" + stem.substr(stem.find('-')), text});
  }
  return lessons;
}

std::vector<std::string> built_in_lesson_names() {
  return names_of(built_in_lessons(), &BuiltInLesson::name);
}

void apply_overrides(Scenario& scenario, const std::vector<std::string>& overrides) {
  for (const std::string& setting : overrides) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos) {
      throw BadInput("--set", "expected KEY=VALUE, not {}", in_quotes(setting));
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

}  // namespace ringside::core
