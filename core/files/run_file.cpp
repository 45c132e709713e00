#include "files/run_file.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include "files/knobs.hpp"
#include "model/bad_input.hpp"
#include "model/wording.hpp"

namespace ringside::core {

namespace {

/// "back 1", "back 0 2", "spurious" or "back 1 spurious".
engine::Departure read_departure(const std::string& text, const std::string& origin) {
  engine::Departure departure;
  bool goes_back = false;
  const std::string words = tidy_words(text);
  for (const auto part : std::views::split(words, ' ')) {
    const std::string_view word(part);
    std::uint32_t back = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), back);
    if (word == "back") {
      goes_back = true;
    } else if (word == "spurious") {
      departure.fails_spuriously = true;
    } else if (goes_back && error == std::errc() && end == word.end()) {
      departure.back.push_back(back);
    } else {
      throw BadInput(origin, "a step's choice is (back N) or (spurious), not {}", in_quotes(text));
    }
  }
  while (departure.is_stale() && departure.back.back() == 0) departure.back.pop_back();
  return departure;
}

/// "reader: load start (back 1)", or just "reader". A thread's name may itself have a colon.
ScheduledStep read_step(const ScriptLine& line, const Scenario& scenario) {
  const std::string& text = line.text;
  const auto colon = text.rfind(':');
  if (colon == std::string::npos ||
      std::ranges::contains(scenario.threads, text, &ThreadGroup::name))
    return {text, ""};
  const std::string step = normalised(text.substr(colon + 1));
  const auto bracket = step.find('(');
  if (bracket == std::string::npos || !step.ends_with(')')) return {text.substr(0, colon), step};
  return {text.substr(0, colon), normalised(step.substr(0, bracket)),
          read_departure(step.substr(bracket + 1, step.size() - bracket - 2), line.origin)};
}

std::string text_of(const ScheduledStep& step) {
  if (step.step.empty() && !step.departure) return step.thread;
  std::vector<std::string> words;
  if (step.departure.is_stale()) words.emplace_back("back");
  for (const std::uint32_t back : step.departure.back) words.push_back(std::to_string(back));
  if (step.departure.fails_spuriously) words.emplace_back("spurious");
  return std::format("{}: {}{}", step.thread, step.step,
                     words.empty() ? "" : " (" + joined(words, " ") + ")");
}

void read_orders(const toml::table& table, engine::Rules& rules) {
  const TableReader orders(table, names_of(knobs(), &Knob::name));
  for (const Knob& knob : knobs()) {
    const auto text = orders.text(knob.name);
    if (!text) continue;
    const auto allowed = engine::orders_for(knob.action);
    const auto name = [](engine::Order order) { return std::string(engine::name_of(order)); };
    const auto order = std::ranges::find(allowed, normalised(*text), name);
    if (order == allowed.end()) {
      throw BadInput(
          orders.origin(knob.name),
          unknown("order", *text, {std::from_range, allowed | std::views::transform(name)}));
    }
    knob.turn(rules, *order);
  }
}

Story read_story(const toml::table& table) {
  const TableReader file(table, {"violation", "ending", "acts"});
  Story story{.acts = {},
              .violation = normalised(file.text("violation").value_or("")),
              .is_over = normalised(file.text("ending").value_or("")) == "over"};
  for (const toml::table* each : file.tables("acts")) {
    const TableReader act(*each, {"thread", "does", "from", "to", "results"});
    const auto step = [&](std::string_view key) {
      return static_cast<std::size_t>(act.number(key, 1, INT32_MAX).value_or(1));
    };
    story.acts.push_back({act.text("thread").value_or(""), act.text("does").value_or(""),
                          step("from"), step("to"),
                          names_of(act.texts("results"), &ScriptLine::text)});
  }
  return story;
}

}  // namespace

void read_run(const TableReader& file, Scenario& scenario) {
  if (const auto memory = file.text("memory"))
    scenario.set("memory", *memory, file.origin("memory"));
  if (const toml::table* orders = file.table("orders")) read_orders(*orders, scenario.rules);
  for (const ScriptLine& step : file.texts("schedule"))
    scenario.schedule.push_back(read_step(step, scenario));
  if (const toml::table* story = file.table("story")) scenario.story = read_story(*story);
}

std::string run_keys(const Scenario& scenario) {
  std::string out = scenario.rules.model == engine::MemoryModel::sc ? "memory = \"sc\"\n" : "";
  if (scenario.schedule.empty()) return out;
  out += "schedule = [\n";
  for (const ScheduledStep& step : scenario.schedule)
    out += std::format("  {},\n", toml_text(text_of(step)));
  return out + "]\n";
}

std::string run_tables(const Scenario& scenario) {
  std::string out = scenario.rules.orders.empty() ? "" : "\n[orders]\n";
  for (const auto& [site, order] : scenario.rules.orders) {
    out += std::format("{} = \"{}\"\n", toml_text(knob_at(site)->name), engine::name_of(order));
  }
  const Story& story = scenario.story;
  if (scenario.schedule.empty() || story.acts.empty()) return out;
  out += std::format("\n[story]\nending = \"{}\"\n", story.is_over ? "over" : "open");
  if (!story.violation.empty()) out += std::format("violation = {}\n", toml_text(story.violation));
  out += "acts = [\n";
  for (const auto& [thread, operation, first, last, results] : story.acts) {
    out += std::format("  {{ thread = {}, does = {}, from = {}, to = {}, results = {} }},\n",
                       toml_text(thread), toml_text(operation), first, last, toml_list(results));
  }
  return out + "]\n";
}

}  // namespace ringside::core
