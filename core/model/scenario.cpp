#include "model/scenario.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "model/bad_input.hpp"

namespace ringside::core {

namespace {

std::string out_of_range(const Parameter& parameter, std::int64_t max, std::string_view given) {
  return std::format("{} must be a whole number from {} to {}{}, not {}", parameter.name,
                     parameter.min, max, parameter.is_bytes ? " (bytes, KiB or MiB)" : "", given);
}

}  // namespace

std::string checked_name(std::string name, std::string_view origin) {
  name.erase(name.find_last_not_of(' ') + 1);
  name.erase(0, name.find_first_not_of(' '));
  const bool has_control_code =
      std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
  if (name.empty() || name.size() > limits::name_length || has_control_code) {
    throw BadInput(origin, "name must be one line of 1 to {} bytes", limits::name_length);
  }
  return name;
}

std::string checked_thread_name(std::string name, std::string_view origin) {
  name.erase(name.find_last_not_of(' ') + 1);
  const std::size_t space = name.find_last_not_of("0123456789");
  const bool is_numbered = name.size() > limits::name_length && space != std::string::npos &&
                           name[space] == ' ' && name.size() - space <= 4;
  if (!is_numbered) return checked_name(std::move(name), origin);
  return checked_name(name.substr(0, space), origin) + name.substr(space);
}

std::int64_t Scenario::value(std::string_view parameter) const {
  if (const auto found = settings_.find(parameter); found != settings_.end())
    return found->second.value;
  if (const Role* role = structure->role_counted_by(parameter)) return count_of(role->name);
  // A default gives way to a stated value that it would conflict with.
  const Parameter& declared = *structure->parameter(parameter);
  std::int64_t initial = declared.initial;
  if (states(declared.at_least)) initial = std::max(initial, value(declared.at_least));
  for (const Parameter& other : structure->parameters) {
    if (other.at_least == parameter && states(other.name))
      initial = std::max(declared.min, std::min(initial, value(other.name)));
  }
  return initial;
}

std::string Scenario::text(std::string_view parameter) const {
  if (parameter == "flaw") return flaw != nullptr ? std::string(flaw->id) : "none";
  if (parameter == "memory") return std::string(name_of(rules.model));
  const auto& choices = structure->parameter(parameter)->choices;
  const std::int64_t number = value(parameter);
  return choices.empty() ? std::to_string(number) : choices.at(static_cast<std::size_t>(number));
}

std::string Scenario::origin_of(std::string_view parameter) const {
  const auto found = settings_.find(parameter);
  return found == settings_.end() ? name : found->second.origin;
}

std::int64_t Scenario::max_of(const Parameter& parameter) const {
  return flaw != nullptr && flaw->id == parameter.lifted_by ? parameter.lifted_max : parameter.max;
}

std::int64_t Scenario::count_of(std::string_view role) const {
  std::int64_t count = 0;
  for (const ThreadGroup& group : threads) count += group.role == role ? group.count : 0;
  return count;
}

void Scenario::set(std::string_view key, std::string_view text, std::string_view origin) {
  const std::string parameter_name = normalised(key);
  const std::string word = normalised(text);
  if (parameter_name == "flaw") {
    flaw = structure->flaw(word);
    if (flaw == nullptr) flaw = structure->flaw(std::format("{}-{}", structure->name, word));
    if (flaw != nullptr || word == "none") return;
    auto allowed = names_of(structure->flaws, &Flaw::id);
    allowed.emplace_back("none");
    throw BadInput(origin, unknown("flaw", text, allowed));
  }
  if (parameter_name == "memory") {
    if (word != "c++" && word != "sc")
      throw BadInput(origin, unknown("memory model", text, {"c++", "sc"}));
    rules.model = word == "sc" ? engine::MemoryModel::sc : engine::MemoryModel::cpp;
    return;
  }
  const Parameter* parameter = structure->parameter(parameter_name);
  if (parameter == nullptr) {
    auto allowed = names_of(structure->parameters, &Parameter::name);
    allowed.emplace_back("flaw");
    throw BadInput(origin, unknown("parameter", key, allowed));
  }
  if (!parameter->choices.empty()) {
    const auto choice = std::ranges::find(parameter->choices, word);
    if (choice == parameter->choices.end())
      throw BadInput(origin, unknown(parameter->name, text, parameter->choices));
    return set_value(parameter->name, choice - parameter->choices.begin(), origin);
  }
  const auto number = parse_number(word, parameter->is_bytes ? Unit::bytes : Unit::none);
  if (!number || *number < parameter->min)
    throw BadInput(origin, out_of_range(*parameter, max_of(*parameter), in_quotes(text)));
  set_value(parameter->name, *number, origin);
}

void Scenario::set_value(std::string_view parameter, std::int64_t value, std::string_view origin) {
  settings_[std::string(parameter)] = {value, std::string(origin)};
  if (const Role* role = structure->role_counted_by(parameter)) recount(*role, value);
}

/// Threads come and go at the end, so that the earlier groups keep theirs.
void Scenario::recount(const Role& role, std::int64_t count) {
  ThreadGroup* last = nullptr;
  for (ThreadGroup& group : threads) {
    if (group.role != role.name) continue;
    group.count = std::min(group.count, count);
    count -= group.count;
    last = &group;
  }
  if (count == 0) return;
  if (last != nullptr) {
    last->count += count;
  } else {
    threads.push_back({std::string(role.name), std::string(role.name), count});
  }
}

void Scenario::forget_thread_counts() {
  std::erase_if(settings_, [this](const auto& setting) {
    return structure->role_counted_by(setting.first) != nullptr;
  });
}

void Scenario::check() {
  for (const Parameter& parameter : structure->parameters) {
    if (!parameter.choices.empty()) continue;
    const std::int64_t number = value(parameter.name);
    if (number < parameter.min || number > max_of(parameter))
      throw BadInput(origin_of(parameter.name),
                     out_of_range(parameter, max_of(parameter), std::to_string(number)));
    if (!parameter.at_least.empty() && number < value(parameter.at_least)) {
      const std::string lower_origin = origin_of(parameter.at_least);
      throw BadInput(lower_origin.starts_with("--") ? lower_origin : origin_of(parameter.name),
                     "{} ({}) must be at least {} ({})", parameter.name, number, parameter.at_least,
                     value(parameter.at_least));
    }
  }
  check_threads();
  structure->check(*this);
}

void Scenario::check_threads() const {
  std::set<std::string> scripted;
  for (const ThreadGroup& group : threads) {
    if (!group.is_scripted()) {
      if (structure->role(group.role)->count_parameter.empty() && count_of(group.role) > 1) {
        throw BadInput(group.origin, "a {} has at most one {}", structure->name, group.role);
      }
    } else if (!scripted.insert(schedule.empty() ? normalised(group.name) : group.name).second) {
      // A saved run has its roles' names, which may differ from another in letter case alone.
      throw BadInput(group.origin, "two threads are named {}; each needs its own name",
                     in_quotes(group.name));
    } else if (scripted.size() > limits::script_threads) {
      throw BadInput(group.origin, "at most {} threads may have scripts", limits::script_threads);
    }
  }
}

}  // namespace ringside::core
