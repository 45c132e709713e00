#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>

#include "scenario/bad_input.hpp"
#include "scenario/catalog.hpp"
#include "scenario/embedded.hpp"
#include "scenario/files.hpp"
#include "scenario/lessons/lesson.hpp"
#include "scenario/scenario_file.hpp"
#include "scenario/search/step_run.hpp"
#include "scenario/toml_reader.hpp"

namespace ringside::scenario {

namespace {

constexpr std::string_view lesson_folder = "resources/lessons/";
constexpr std::size_t most_pages = 100;
constexpr std::size_t longest_text = 600;

/// "resources/lessons/03-barriers.toml" is "lesson-barriers".
std::string lesson_name_of(std::string_view path) {
  const std::string stem = std::filesystem::path(path).stem().string();
  return "lesson" + stem.substr(stem.find('-'));
}

/// The text on either side of the first `mark`.
std::pair<std::string, std::string> split_at(const std::string& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return {normalised(text.substr(0, at)),
          at == std::string::npos ? "" : normalised(text.substr(at + mark.size()))};
}

std::string one_of(const std::string& given, const std::vector<std::string>& allowed,
                   std::string_view what, std::string_view origin) {
  const auto found = std::ranges::find(allowed, normalised(given), normalised);
  if (found == allowed.end()) throw BadInput(origin, unknown(what, given, allowed));
  return *found;
}

/// Reads one page, knowing which scenario is open by then.
class PageReader {
 public:
  PageReader(const toml::table& table, std::optional<Scenario>& open)
      : table_(table, {"text", "scenario", "set", "setup", "threads", "mode", "steps_per_second",
                       "point", "choices", "answer", "until", "hints", "show_me", "after"}),
        open_(open) {}

  Page read() {
    Page page{.text = short_text("text"),
              .scenario = read_scenario(),
              .point = short_text("point"),
              .after = short_text("after")};
    if (page.text.empty()) throw BadInput(table_.origin(), "a page needs text");
    if (page.scenario) open_ = page.scenario;
    if (const auto mode = table_.text("mode")) page.mode = mode_named(*mode, table_.origin("mode"));
    if (const auto speed = table_.number("steps_per_second", 1, 10'000))
      page.steps_per_second = static_cast<int>(*speed);
    page.choices = names_of(table_.texts("choices"), &ScriptLine::text);
    page.hints = names_of(table_.texts("hints"), &ScriptLine::text);
    const auto answer =
        table_.number("answer", 1, std::max<std::int64_t>(1, std::ssize(page.choices)));
    if (answer.has_value() == page.choices.empty() || page.choices.size() > 5) {
      throw BadInput(
          table_.origin("choices"),
          "a prediction needs up to five choices, and the number of the right one as its answer");
    }
    page.answer = static_cast<std::size_t>(answer.value_or(1) - 1);
    for (const ScriptLine& line : table_.texts("until")) page.until.push_back(read_condition(line));
    for (const ScriptLine& line : table_.texts("show_me")) page.show_me.push_back(read_move(line));
    if (answer && !page.until.empty())
      throw BadInput(table_.origin("until"), "a page has choices or until, and not both");
    std::ignore = scenario();
    return page;
  }

 private:
  [[nodiscard]] const Scenario& scenario() const {
    if (!open_) throw BadInput(table_.origin(), "the first page needs a scenario");
    return *open_;
  }

  [[nodiscard]] std::string short_text(std::string_view key) const {
    std::string text = table_.text(key).value_or("");
    if (text.size() > longest_text)
      throw BadInput(
          table_.origin(key),
          std::format("{} may have at most {} bytes; begin another page", key, longest_text));
    return text;
  }

  static std::string mode_named(const std::string& name, std::string_view origin) {
    return one_of(name, {"Live", "Step", "Explore", "Measure"}, "mode", origin);
  }

  /// Only a built-in one, so that a lesson reads no other file.
  [[nodiscard]] std::optional<Scenario> read_scenario() const {
    const auto name = table_.text("scenario");
    for (const char* key : {"set", "setup", "threads"}) {
      if (!name && table_.find(key) != nullptr)
        throw BadInput(table_.origin(key),
                       std::format("{} needs a scenario on the same page", key));
    }
    if (!name) return std::nullopt;
    Scenario made = load_scenario(
        one_of(*name, built_in_names(), "built-in scenario", table_.origin("scenario")));
    const auto& forms = made.structure->operations;
    if (table_.find("setup") != nullptr) made.setup = parse_script(forms, table_.texts("setup"));
    if (table_.find("threads") != nullptr) made.threads.clear();
    for (const auto& [text, origin] : table_.texts("threads")) {
      const std::string script = split_at(text, ":").second;
      made.threads.push_back({.name = checked_name(trimmed(text.substr(0, text.find(':'))), origin),
                              .script = parse_script(forms, {{script, origin}}),
                              .origin = origin});
    }
    for (const auto& [text, origin] : table_.texts("set"))
      made.set(split_at(text, "=").first, split_at(text, "=").second, origin);
    made.check();
    return made;
  }

  /// The key, and the value as the scenario would give it back.
  [[nodiscard]] std::pair<std::string, std::string> setting(const std::string& text,
                                                            std::string_view origin) const {
    const auto [key, value] = split_at(text, "=");
    Scenario trial = scenario();
    trial.set(key, value, origin);
    return {key, trial.text(key)};
  }

  [[nodiscard]] Condition read_condition(const ScriptLine& line) const {
    using Kind = Condition::Kind;
    const std::vector<std::string> words{"violation", "finished", "outcome", "set",    "more",
                                         "said",      "status",   "event",   "frozen", "thawed"};
    const auto [word, rest] = split_at(normalised(line.text), " ");
    const auto kind = static_cast<Kind>(
        std::ranges::find(words, one_of(word, words, "condition", line.origin)) - words.begin());
    if (kind == Kind::outcome)
      return {kind, one_of(rest, {"holds", "violated", "measured"}, "outcome", line.origin)};
    if (kind == Kind::setting)
      return {kind, setting(rest, line.origin).first, setting(rest, line.origin).second};
    if (kind == Kind::violation) check_violation(rest, line.origin);
    if (kind != Kind::growth) return {kind, rest};
    const auto [counter, amount] = split_at(rest, " ");
    if (amount.empty() || amount.size() > 9 ||
        amount.find_first_not_of("0123456789") != std::string::npos) {
      throw BadInput(line.origin, "write this as 'more COUNTER NUMBER', such as 'more dropped 3'");
    }
    const engine::Alone alone;
    const auto counters = scenario().structure->make_world(scenario())->counters();
    return {kind, one_of(counter, names_of(counters, &Counter::name), "counter", line.origin),
            amount};
  }

  /// Any part of a kind's name will do.
  void check_violation(const std::string& wanted, std::string_view origin) const {
    std::vector<std::string> kinds = scenario().structure->violations;
    kinds.append_range(std::array{"deadlock", engine::data_race_kind, "exception"});
    if (std::ranges::none_of(kinds, [&](const std::string& kind) { return kind.contains(wanted); }))
      throw BadInput(origin, unknown("violation", wanted, kinds));
  }

  [[nodiscard]] Move read_move(const ScriptLine& line) const {
    using Kind = Move::Kind;
    const std::vector<std::string> words{"step",    "finish", "run",  "fail",
                                         "trouble", "set",    "mode", "measure"};
    const auto [word, rest] = split_at(normalised(line.text), " ");
    const auto kind = static_cast<Kind>(
        std::ranges::find(words, one_of(word, words, "move", line.origin)) - words.begin());
    if (kind == Kind::mode) return {kind, mode_named(rest, line.origin)};
    if (kind == Kind::set)
      return {kind, setting(rest, line.origin).first, setting(rest, line.origin).second};
    if (kind == Kind::trouble)
      return {kind, one_of(rest, names_of(scenario().structure->troubles, &Trouble::label),
                           "trouble", line.origin)};
    if (kind != Kind::step && kind != Kind::finish) return {kind};
    const auto [thread, until] = split_at(rest, " until ");
    return {kind,
            one_of(thread, names_of(with_scripts(scenario()).threads, &ThreadGroup::name), "thread",
                   line.origin),
            until};
  }

  TableReader table_;
  std::optional<Scenario>& open_;
};

Lesson read_lesson(const toml::table& table, const std::string& name) {
  const TableReader file(table, {"format", "title", "page"});
  std::ignore = file.number("format", file_format, file_format);
  Lesson lesson{name, file.text("title").value_or(std::filesystem::path(name).stem().string()), {}};
  const auto pages = file.tables("page");
  if (pages.empty() || pages.size() > most_pages) {
    throw BadInput(file.origin(),
                   std::format("a lesson has from 1 to {} [[page]] tables", most_pages));
  }
  std::optional<Scenario> open;
  for (const toml::table* page : pages) lesson.pages.push_back(PageReader(*page, open).read());
  return lesson;
}

}  // namespace

std::vector<std::string> built_in_lesson_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(lesson_folder)) names.push_back(lesson_name_of(file.path));
  }
  return names;
}

Lesson parse_lesson(std::string_view toml, const std::string& name) {
  return read_lesson(parse_toml(toml, name), name);
}

std::optional<Lesson> load_lesson(const std::string& name_or_path) {
  const std::string name = normalised(name_or_path);
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(lesson_folder) && lesson_name_of(file.path) == name)
      return parse_lesson(file.text, name);
  }
  std::error_code unreadable;
  if (std::ranges::count(built_in_names(), name) > 0 ||
      !std::filesystem::is_regular_file(name_or_path, unreadable))
    return std::nullopt;
  const std::string text = read_file(name_or_path, limits::saved_run_bytes);
  if (text.size() > limits::file_bytes) return std::nullopt;  // Only a saved run may be.
  const toml::table table = parse_toml(text, name_or_path);
  for (const auto& [key, value] : table) {
    if (normalised(key.str()) == "page") return read_lesson(table, name_or_path);
  }
  return std::nullopt;
}

}  // namespace ringside::scenario
