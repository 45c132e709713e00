#include "scenario/scenario_file.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <sstream>

#include "scenario/bad_input.hpp"
#include "scenario/joined.hpp"
#include "scenario/toml_reader.hpp"

namespace ringside::scenario {

namespace {

void check_format(const toml::table& file) {
  // Before the keys are checked, as a later format may have others.
  const auto format = file["format"].value_exact<std::int64_t>();
  if (format && *format > file_format) {
    throw BadInput(origin_of(*file.get("format")),
                   std::format("the file has format {}, but this Ringside reads format {}", *format,
                               file_format));
  }
}

const Structure& read_structure(const TableReader& file) {
  const auto allowed = names_of(structures(), &Structure::name);
  const auto name = file.text("structure");
  if (!name) {
    throw BadInput(file.origin(),
                   std::format("structure is missing. Allowed: {}", joined(allowed, ", ")));
  }
  const auto found = std::ranges::find(structures(), normalised(*name), &Structure::name);
  if (found == structures().end()) {
    throw BadInput(file.origin("structure"), unknown("structure", *name, allowed));
  }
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
  if (role_name.has_value() == (table.find("script") != nullptr)) {
    throw BadInput(table.origin(), "a thread needs either a role or a script, and not both");
  }
  ThreadGroup group{.name = {}, .origin = table.origin()};
  group.delay =
      std::chrono::milliseconds(table.number("delay_ms", 0, limits::delay_ms).value_or(0));
  if (!role_name) {
    if (table.number("count", 0, INT64_MAX).value_or(1) != 1) {
      throw BadInput(table.origin("count"), "count goes with a role; a script runs on one thread");
    }
    group.name = read_name(table, std::format("thread {}", scenario.threads.size() + 1));
    group.script = read_script(table, "script", structure);
    return group;
  }
  const Role* role = structure.role(normalised(*role_name));
  if (role == nullptr) {
    throw BadInput(table.origin("role"),
                   unknown("role", *role_name, names_of(structure.roles, &Role::name)));
  }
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
                     const std::vector<std::string>& counted_roles) {
  auto keys = names_of(scenario.structure->parameters, &Parameter::name);
  keys.emplace_back("flaw");
  for (const char* key : {"setup", "schedule", "title"}) {
    if (const toml::node* misplaced = table.get(key))
      throw BadInput(origin_of(*misplaced), std::format("{} belongs above [params]", key));
  }
  const TableReader params(table, keys);
  for (const std::string& key : keys) {
    const auto text = params.scalar(key);
    if (!text) continue;
    const Role* role = scenario.structure->role_counted_by(key);
    const bool counted = role != nullptr && std::ranges::count(counted_roles, role->name) > 0;
    const std::int64_t before = counted ? scenario.value(key) : 0;
    scenario.set(key, *text, params.origin(key));
    if (counted && scenario.value(key) != before) {
      throw BadInput(params.origin(key), std::format("{} is {} here, but the threads count {}", key,
                                                     scenario.value(key), before));
    }
  }
}

void read_listeners(const TableReader& file, Scenario& scenario) {
  for (const toml::table* table : file.tables("listener")) {
    const TableReader listener(*table, {"name", "script"});
    if (!scenario.structure->has_listeners) {
      throw BadInput(listener.origin(),
                     std::format("a {} has no listeners", scenario.structure->name));
    }
    const std::string name = normalised(read_name(listener, ""));
    if (std::ranges::count(scenario.listeners, name, &ListenerSpec::name) > 0) {
      throw BadInput(listener.origin("name"),
                     std::format("two listeners are named {}", in_quotes(name)));
    }
    if (std::ssize(scenario.listeners) == limits::threads_in_role) {
      throw BadInput(listener.origin(),
                     std::format("there may be at most {} listeners", limits::threads_in_role));
    }
    scenario.listeners.push_back({name, read_script(listener, "script", *scenario.structure)});
  }
}

/// "reader: load start", or just "reader". A thread's name may itself have a colon.
ScheduledStep read_scheduled_step(const std::string& text, const Scenario& scenario) {
  const auto colon = text.rfind(':');
  if (colon == std::string::npos ||
      std::ranges::count(scenario.threads, text, &ThreadGroup::name)) {
    return {text, ""};
  }
  return {text.substr(0, colon), normalised(text.substr(colon + 1))};
}

std::string toml_text(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_script(const Script& script) {
  std::vector<std::string> texts;
  for (const Operation& operation : script) texts.push_back(toml_text(operation.text));
  return std::format("[{}]", joined(texts, ", "));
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
  const toml::table table = parse_toml(toml, name);
  check_format(table);
  const TableReader file(table, {"format", "title", "description", "structure", "flaw", "setup",
                                 "schedule", "params", "thread", "listener"});
  if (file.find("format") && file.find("format")->value_exact<std::int64_t>() != file_format) {
    throw BadInput(file.origin("format"), std::format("format must be {}", file_format));
  }
  Scenario scenario;
  scenario.name = name;
  scenario.structure = &read_structure(file);
  scenario.title = file.text("title").value_or(std::filesystem::path(name).stem().string());
  scenario.description = file.text("description").value_or("");
  if (const auto flaw = file.text("flaw")) scenario.set("flaw", *flaw, file.origin("flaw"));
  scenario.setup = read_script(file, "setup", *scenario.structure);

  std::vector<std::string> counted_roles;
  for (const toml::table* thread : file.tables("thread")) {
    const TableReader reader(*thread, {"name", "role", "count", "delay_ms", "script"});
    scenario.threads.push_back(read_thread(reader, scenario));
    if (reader.find("count")) counted_roles.push_back(scenario.threads.back().role);
    if (scenario.threads.size() > limits::thread_tables) {
      throw BadInput(reader.origin(), std::format("a file may have at most {} [[thread]] tables",
                                                  limits::thread_tables));
    }
  }
  if (scenario.threads.empty()) add_default_threads(scenario);
  if (const toml::table* params = file.table("params")) {
    read_parameters(*params, scenario, counted_roles);
  }
  read_listeners(file, scenario);
  for (const auto& step : file.texts("schedule")) {
    scenario.schedule.push_back(read_scheduled_step(step.text, scenario));
  }
  return scenario;
}

// Laid out by hand, as toml++ would sort the keys and put the threads before the title.
std::string to_toml(const Scenario& scenario) {
  std::string out =
      std::format("format = {}\ntitle = {}\n", file_format, toml_text(scenario.title));
  if (!scenario.description.empty()) {
    out += std::format("description = {}\n", toml_text(scenario.description));
  }
  out += std::format("structure = \"{}\"\n", scenario.structure->name);
  if (scenario.flaw != nullptr) out += std::format("flaw = \"{}\"\n", scenario.flaw->id);
  if (!scenario.setup.empty()) out += std::format("setup = {}\n", toml_script(scenario.setup));
  if (!scenario.schedule.empty()) {
    out += "schedule = [\n";
    for (const auto& [thread, step] : scenario.schedule) {
      out += std::format("  {},\n", toml_text(step.empty() ? thread : thread + ": " + step));
    }
    out += "]\n";
  }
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
  return out;
}

}  // namespace ringside::scenario
