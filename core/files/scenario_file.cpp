#include "files/scenario_file.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "files/disk.hpp"
#include "files/run_file.hpp"
#include "files/toml_reader.hpp"
#include "model/bad_input.hpp"
#include "model/wording.hpp"
#include "structures/registry.hpp"

namespace ringside::core {

namespace {

const std::vector<std::string> top_keys{
    "format", "title",  "description", "structure", "flaw",   "setup", "schedule",
    "params", "thread", "listener",    "memory",    "orders", "story"};

/// TOML gives a key to the last table that was opened, which is easy to miss.
TableReader::Elsewhere where_keys_belong(const Structure* structure) {
  TableReader::Elsewhere places;
  for (const std::string& key : top_keys)
    places[key] = key + " belongs above [params] and every other table, at the top of the file";
  for (const Structure& each : structures()) {
    if (structure != nullptr && structure != &each) continue;
    for (const std::string& key : names_of(each.parameters, &Parameter::name))
      places[key] = key + " is a parameter, and belongs under [params]";
  }
  for (const std::string key : {"script", "role", "count", "delay_ms"})
    places[key] = key + " belongs under a [[thread]]";
  places["page"] = "this is a lesson, which opens only in the window";
  return places;
}

/// A file's name need not be UTF-8, but a title must.
std::string title_from(const std::string& path) {
  using Json = nlohmann::json;
  const Json stem = std::filesystem::path(path).stem().string();
  return Json::parse(stem.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void check_size(std::string_view toml, const std::string& name) {
  const bool is_saved_run = toml.contains("\nschedule = [");
  const std::size_t limit = is_saved_run ? limits::saved_run_bytes : limits::file_bytes;
  if (toml.size() > limit) throw too_large(name, limit);
}

void check_format(const toml::table& file) {
  // Before the keys are checked, as a later format may have others.
  const auto format = file["format"].value_exact<std::int64_t>();
  if (format && *format > run_format) {
    throw BadInput(origin_of(*file.get("format")),
                   "the file has format {}, but this Ringside reads up to format {}", *format,
                   run_format);
  }
}

const Structure& read_structure(const TableReader& file) {
  const auto allowed = names_of(structures(), &Structure::name);
  const auto name = file.text("structure");
  if (!name) {
    throw BadInput(file.origin(), "structure is missing. Allowed: {}", joined(allowed, ", "));
  }
  const Structure* found = item_with(structures(), &Structure::name, normalised(*name));
  if (found == nullptr)
    throw BadInput(file.origin("structure"), unknown("structure", *name, allowed));
  return *found;
}

Script read_script(const TableReader& table, std::string_view key, const Structure& structure) {
  return parse_script(structure.operations, table.texts(key));
}

std::string read_name(const TableReader& table, const std::string& otherwise) {
  return checked_name(table.text("name").value_or(otherwise), table.origin("name"));
}

ThreadGroup read_thread(const TableReader& table, const Scenario& scenario) {
  const Structure& structure = *scenario.structure;
  const auto role_name = table.text("role");
  if (role_name.has_value() == (table.find("script") != nullptr))
    throw BadInput(table.origin(), "a thread needs either a role or a script, and not both");
  ThreadGroup group{.name = {}, .origin = table.origin()};
  group.delay =
      std::chrono::milliseconds(table.number("delay_ms", 0, limits::delay_ms).value_or(0));
  if (!role_name) {
    if (table.number("count", 0, INT64_MAX).value_or(1) != 1) {
      throw BadInput(table.origin("count"), "count goes with a role; a script runs on one thread");
    }
    const std::string numbered = std::format("thread {}", scenario.threads.size() + 1);
    group.name = checked_thread_name(table.text("name").value_or(numbered), table.origin("name"));
    group.script = read_script(table, "script", structure);
    return group;
  }
  const Role* role = structure.role(normalised(*role_name));
  if (role == nullptr)
    throw BadInput(table.origin("role"),
                   unknown("role", *role_name, names_of(structure.roles, &Role::name)));
  const Parameter* counter = structure.parameter(role->count_parameter);
  group.role = role->name;
  group.name = read_name(table, group.role);
  group.count = table.number("count", 0, counter ? scenario.max_of(*counter) : 1).value_or(1);
  return group;
}

void add_default_threads(Scenario& scenario) {
  for (const Role& role : scenario.structure->roles) {
    const Parameter* counter = scenario.structure->parameter(role.count_parameter);
    scenario.threads.push_back(
        {std::string(role.name), std::string(role.name), counter ? counter->initial : 1});
  }
}

void read_parameters(const toml::table& table, Scenario& scenario,
                     const std::vector<std::string>& counted_roles, bool has_flaw_key) {
  auto keys = names_of(scenario.structure->parameters, &Parameter::name);
  keys.emplace_back("flaw");
  const TableReader params(table, keys, where_keys_belong(scenario.structure));
  for (const std::string& key : keys) {
    const auto text = params.scalar(key);
    if (!text) continue;
    const Role* role = scenario.structure->role_counted_by(key);
    const bool counted = role != nullptr && std::ranges::count(counted_roles, role->name) > 0;
    const std::int64_t before = counted ? scenario.value(key) : 0;
    const std::string flaw = scenario.text("flaw");
    scenario.set(key, *text, params.origin(key));
    if (has_flaw_key && scenario.text("flaw") != flaw) {
      throw BadInput(params.origin(key),
                     "flaw is {} here, but {} at the top of the file; give it once",
                     scenario.text("flaw"), flaw);
    }
    if (counted && scenario.value(key) != before) {
      throw BadInput(params.origin(key), "{} is {} here, but the threads count {}", key,
                     scenario.value(key), before);
    }
  }
}

void read_listeners(const TableReader& file, Scenario& scenario) {
  for (const toml::table* table : file.tables("listener")) {
    const TableReader listener(*table, {"name", "script"}, where_keys_belong(scenario.structure));
    if (!scenario.structure->has_listeners) {
      throw BadInput(listener.origin(), "a {} has no listeners", scenario.structure->name);
    }
    const std::string name = tidy_words(read_name(listener, ""));
    if (std::ranges::count(scenario.listeners, name, &ListenerSpec::name) > 0) {
      throw BadInput(listener.origin("name"), "two listeners are named {}", in_quotes(name));
    }
    if (std::ssize(scenario.listeners) == limits::threads_in_role) {
      throw BadInput(listener.origin(), "there may be at most {} listeners",
                     limits::threads_in_role);
    }
    scenario.listeners.push_back({name, read_script(listener, "script", *scenario.structure)});
  }
}

std::string toml_script(const Script& script) {
  return toml_list(names_of(script, &Operation::text));
}

std::string toml_thread(const ThreadGroup& group) {
  std::string out = std::format("\n[[thread]]\nname = {}\n", toml_text(group.name));
  out += group.is_scripted()
             ? std::format("script = {}\n", toml_script(group.script))
             : std::format("role = {}\ncount = {}\n", toml_text(group.role), group.count);
  if (group.delay.count() > 0) out += std::format("delay_ms = {}\n", group.delay.count());
  return out;
}

}  // namespace

Scenario parse_scenario(std::string_view toml, const std::string& name) {
  check_size(toml, name);
  const toml::table table = parse_toml(toml, name);
  check_format(table);
  const TableReader file(table, top_keys, where_keys_belong(nullptr));
  Scenario scenario;
  scenario.schedule_format = file.number("format", file_format, run_format).value_or(file_format);
  scenario.name = name;
  scenario.structure = &read_structure(file);
  scenario.title = file.text("title").value_or(title_from(name));
  scenario.description = file.text("description").value_or("");
  if (const auto flaw = file.text("flaw")) scenario.set("flaw", *flaw, file.origin("flaw"));
  scenario.setup = read_script(file, "setup", *scenario.structure);

  std::vector<std::string> counted_roles;
  const TableReader::Elsewhere elsewhere = where_keys_belong(scenario.structure);
  for (const toml::table* thread : file.tables("thread")) {
    const TableReader reader(*thread, {"name", "role", "count", "delay_ms", "script"}, elsewhere);
    scenario.threads.push_back(read_thread(reader, scenario));
    if (reader.find("count")) counted_roles.push_back(scenario.threads.back().role);
    if (scenario.threads.size() > limits::thread_tables) {
      throw BadInput(reader.origin(), "a file may have at most {} [[thread]] tables",
                     limits::thread_tables);
    }
  }
  if (scenario.threads.empty()) add_default_threads(scenario);
  if (const toml::table* params = file.table("params"))
    read_parameters(*params, scenario, counted_roles, file.find("flaw") != nullptr);
  read_listeners(file, scenario);
  read_run(file, scenario);
  return scenario;
}

// Laid out by hand, as toml++ would sort the keys and put the threads before the title.
std::string to_toml(const Scenario& scenario) {
  const std::int64_t least = scenario.rules == engine::Rules{} ? file_format : run_format;
  const std::int64_t format = scenario.schedule.empty() ? least : scenario.schedule_format;
  std::string out = std::format("format = {}\ntitle = {}\n", format, toml_text(scenario.title));
  if (!scenario.description.empty()) {
    out += std::format("description = {}\n", toml_text(scenario.description));
  }
  out += std::format("structure = \"{}\"\n", scenario.structure->name);
  if (scenario.flaw != nullptr) out += std::format("flaw = \"{}\"\n", scenario.flaw->id);
  if (!scenario.setup.empty()) out += std::format("setup = {}\n", toml_script(scenario.setup));
  out += run_keys(scenario);
  // Every parameter, so that the file means the same if a default changes.
  out += "\n[params]\n";
  for (const Parameter& parameter : scenario.structure->parameters) {
    if (scenario.structure->role_counted_by(parameter.name) != nullptr) continue;
    const std::string text = scenario.text(parameter.name);
    const bool is_number = text.find_first_not_of("0123456789") == std::string::npos;
    out += std::format("{} = {}\n", parameter.name, is_number ? text : toml_text(text));
  }
  for (const ThreadGroup& group : scenario.threads) out += toml_thread(group);
  for (const ListenerSpec& listener : scenario.listeners) {
    out += std::format("\n[[listener]]\nname = {}\n", toml_text(listener.name));
    if (!listener.script.empty()) out += std::format("script = {}\n", toml_script(listener.script));
  }
  return out + run_tables(scenario);
}

void save_scenario(const std::string& path, const Scenario& scenario) {
  const std::string toml = to_toml(scenario);
  try {
    parse_scenario(toml, path).check();
  } catch (const BadInput& error) {
    throw BadInput(path, "was not saved, as it would not open again: " + error.cause());
  }
  save_file(path, toml);
}

bool saving_would_lose_words(const std::string& path, const Scenario& scenario) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  const std::string text = read_file(path, limits::saved_run_bytes);

  try {
    const Scenario old = parse_scenario(text, path);
    return std::ranges::count(text, '#') > std::ranges::count(to_toml(old), '#') ||
           (old.has_roles() && !scenario.has_roles());
  } catch (const BadInput&) {
    return true;  // It has been edited since it was opened.
  }
}

}  // namespace ringside::core
