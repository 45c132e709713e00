#include <algorithm>
#include <filesystem>
#include <ranges>

#include "course/format_1.hpp"
#include "course/lesson.hpp"
#include "files/catalog.hpp"
#include "files/disk.hpp"
#include "files/scenario_file.hpp"
#include "files/toml_reader.hpp"
#include "model/bad_input.hpp"
#include "modes/step/play_out.hpp"

namespace ringside::core {

namespace {

constexpr std::int64_t lesson_format = 2;
constexpr std::size_t most_pages = 100;
constexpr std::size_t longest_text = 600;

/// The text on either side of the first `mark`.
std::pair<std::string, std::string> split_at(const std::string& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return {normalised(text.substr(0, at)),
          at == std::string::npos ? "" : normalised(text.substr(at + mark.size()))};
}

std::size_t index_of(const std::string& given, const std::vector<std::string>& allowed,
                     std::string_view what, std::string_view origin) {
  const auto found = std::ranges::find(allowed, normalised(given), normalised);
  if (found == allowed.end()) throw BadInput(origin, unknown(what, given, allowed));
  return static_cast<std::size_t>(found - allowed.begin());
}

std::string one_of(const std::string& given, const std::vector<std::string>& allowed,
                   std::string_view what, std::string_view origin) {
  return allowed[index_of(given, allowed, what, origin)];
}

ModeId mode_named(const std::string& name, std::string_view origin) {
  return static_cast<ModeId>(
      index_of(name, {"Live", "Step", "Explore", "Measure"}, "mode", origin));
}

/// Reads one page, knowing which scenario is open by then.
class PageReader {
 public:
  PageReader(const toml::table& table, std::optional<Scenario>& open, bool is_format_1)
      : table_(table, {"text", "scenario", "set", "setup", "threads", "mode", "steps_per_second",
                       "point", "choices", "answer", "until", "hints", "show_me", "after"}),
        open_(open),
        is_format_1_(is_format_1) {}

  Page read() {
    Page page{.text = short_text("text"),
              .scenario = read_scenario(),
              .point = {short_text("point"), is_format_1_},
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
    if (answer.has_value() == page.choices.empty() || page.choices.size() > 5)
      throw BadInput(
          table_.origin("choices"),
          "a prediction needs up to five choices, and the number of the right one as its answer");
    page.answer = static_cast<std::size_t>(answer.value_or(1) - 1);
    for (const ScriptLine& line : table_.texts("until")) page.until.push_back(read_condition(line));
    for (const ScriptLine& line : table_.texts("show_me")) page.show_me.push_back(read_move(line));
    if (answer && !page.until.empty())
      throw BadInput(table_.origin("until"), "a page has choices or until, and not both");
    std::ignore = scenario();
    page.fit = fit_;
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
      throw BadInput(table_.origin(key), "{} may have at most {} bytes; begin another page", key,
                     longest_text);
    return text;
  }

  /// Only a built-in one, so that a lesson reads no other file.
  [[nodiscard]] std::optional<Scenario> read_scenario() const {
    const auto name = table_.text("scenario");
    for (const char* key : {"set", "setup", "threads"}) {
      if (!name && table_.find(key) != nullptr)
        throw BadInput(table_.origin(key), "{} needs a scenario on the same page", key);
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
  [[nodiscard]] until::Setting setting(const std::string& text, std::string_view origin) const {
    const auto [key, value] = split_at(text, "=");
    Scenario trial = scenario();
    trial.set(key, value, origin);
    return {key, trial.text(key)};
  }

  [[nodiscard]] std::string thread_named(const std::string& name, std::string_view origin) const {
    return one_of(name, names_of(with_scripts(scenario()).threads, &ThreadGroup::name), "thread",
                  origin);
  }

  /// "THREAD: NAME(VALUE, VALUE)". Each part may be left out, and a value may be "_".
  [[nodiscard]] FactPattern fact(const std::string& text, std::string_view origin) const {
    const auto [head, values] = split_at(text, "(");
    const std::size_t colon = head.rfind(':');
    FactPattern pattern{colon == std::string::npos ? "" : trimmed(head.substr(0, colon)),
                        trimmed(head.substr(colon + 1)),
                        {}};
    if (!pattern.thread.empty() && is_stepped(scenario()))
      std::ignore = thread_named(pattern.thread, origin);
    if (!pattern.name.empty())
      index_of(pattern.name, names_of(scenario().structure->phrases, &Phrase::name), "fact",
               origin);
    if (text.contains('(') && !values.ends_with(')'))
      throw BadInput(origin, "{} lacks its closing bracket", in_quotes(text));
    for (const auto part : std::views::split(values.substr(0, values.size() - 1), ',')) {
      const std::string value = trimmed(std::string_view(part));
      pattern.values.push_back(value == "_" ? "" : value);
    }
    return pattern;
  }

  [[nodiscard]] WordsPattern words(const std::string& text) {
    fit_ = std::max(fit_, format_1::could_be_said(text, scenario()) ? Page::Fit::doubtful
                                                                    : Page::Fit::impossible);
    return {text};
  }

  [[nodiscard]] Condition read_condition(const ScriptLine& line) {
    using In = until::Seen::In;
    const auto [given, rest] = split_at(normalised(line.text), " ");
    const std::string word =
        one_of(given,
               {"violation", "finished", "outcome", "set", "more", "frozen", "thawed", "did",
                "result", "next", "waits", "said", "event", "status"},
               "condition", line.origin);
    if (word == "violation") return violations_like(rest, line.origin);
    if (word == "finished") return until::Finished{};
    if (word == "set") return setting(rest, line.origin);
    if (word == "more") return growth(rest, line.origin);
    if (word == "frozen" || word == "thawed") return until::Frozen{word == "frozen"};
    if (word == "did") return until::Seen{In::last_step, fact(rest, line.origin)};
    if (word == "result") return until::Seen{In::result, fact(rest, line.origin)};
    if (word == "next") return until::Seen{In::next_step, fact(rest, line.origin)};
    if (word == "waits") return until::Seen{In::wait, fact(rest, line.origin)};
    if (word == "said") return until::Seen{In::last_step, words(rest)};
    if (word == "event") return until::Seen{In::result, words(rest)};
    if (word == "status") return until::Seen{In::any_status, words(rest)};
    return static_cast<ModeOutcome>(
        index_of(rest, {"holds", "violated", "measured"}, "outcome", line.origin));
  }

  [[nodiscard]] until::Growth growth(const std::string& text, std::string_view origin) const {
    const auto [counter, amount] = split_at(text, " ");
    const auto number = parse_number(amount, Unit::none);
    if (!number || *number < 0)
      throw BadInput(origin, "write this as 'more COUNTER NUMBER', such as 'more dropped 3'");
    const engine::Alone alone;
    const auto counters = scenario().structure->make_world(scenario())->counters();
    return {counters[index_of(counter, names_of(counters, &Counter::name), "counter", origin)].name,
            static_cast<std::uint64_t>(*number)};
  }

  /// Any part of a kind's name will do.
  [[nodiscard]] until::Violated violations_like(const std::string& wanted,
                                                std::string_view origin) const {
    const auto& all = scenario().structure->violations;
    std::vector kinds = all;
    std::erase_if(kinds, [&](engine::ViolationKind kind) { return !kind.name.contains(wanted); });
    if (!kinds.empty()) return {kinds};
    throw BadInput(origin,
                   unknown("violation", wanted, names_of(all, &engine::ViolationKind::name)));
  }

  [[nodiscard]] Move read_move(const ScriptLine& line) {
    using Kind = Move::Kind;
    if (is_format_1_) fit_ = std::max(fit_, Page::Fit::doubtful);
    const auto [word, rest] = split_at(normalised(line.text), " ");
    Move move{static_cast<Kind>(
        index_of(word, {"step", "finish", "run", "fail", "trouble", "set", "mode", "measure"},
                 "move", line.origin))};
    if (move.kind == Kind::mode) move.mode = mode_named(rest, line.origin);
    if (move.kind == Kind::set) move.setting = setting(rest, line.origin);
    if (move.kind == Kind::trouble) {
      const auto& troubles = scenario().structure->troubles;
      const auto names =
          is_format_1_ ? names_of(troubles, format_1::label_of) : names_of(troubles, &Trouble::id);
      move.trouble = index_of(rest, names, "trouble", line.origin);
    }
    if (move.kind != Kind::step && move.kind != Kind::finish) return move;
    const auto [thread, goal] = split_at(rest, " until ");
    move.thread = thread_named(thread, line.origin);

    if (goal.empty()) return move;
    move.until =
        is_format_1_ ? until::Seen{{}, words(goal)} : until::Seen{{}, fact(goal, line.origin)};
    return move;
  }

  TableReader table_;
  std::optional<Scenario>& open_;
  bool is_format_1_;
  Page::Fit fit_ = Page::Fit::current;
};

Lesson read_lesson(const toml::table& table, const std::string& name) {
  const TableReader file(table, {"format", "title", "page"});
  const bool is_format_1 = file.number("format", 1, lesson_format).value_or(1) == 1;
  Lesson lesson{name, file.text("title").value_or(std::filesystem::path(name).stem().string()), {}};
  const auto pages = file.tables("page");
  if (pages.empty() || pages.size() > most_pages) {
    throw BadInput(file.origin(), "a lesson has from 1 to {} [[page]] tables", most_pages);
  }
  std::optional<Scenario> open;
  for (const toml::table* page : pages)
    lesson.pages.push_back(PageReader(*page, open, is_format_1).read());
  return lesson;
}

}  // namespace

Lesson parse_lesson(std::string_view toml, const std::string& name) {
  return read_lesson(parse_toml(toml, name), name);
}

std::optional<Lesson> load_lesson(const std::string& name_or_path) {
  const std::string name = normalised(name_or_path);
  for (const BuiltInLesson& each : built_in_lessons()) {
    if (each.name == name) return parse_lesson(each.toml, name);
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

}  // namespace ringside::core
