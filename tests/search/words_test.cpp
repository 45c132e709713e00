/// Words are for people: no verdict and no lesson depends on them.

#include <deque>
#include <filesystem>
#include <set>

#include "course/format_1.hpp"
#include "course/lesson.hpp"
#include "files/catalog.hpp"
#include "modes/explore/explore.hpp"
#include "modes/step/step_run.hpp"
#include "structures/registry.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;

class WordsTest : public QObject {
  Q_OBJECT

  /// The same scenario, of a structure that says nothing but "la".
  Scenario reworded(Scenario scenario) {
    Structure& other = reworded_.emplace_back(*scenario.structure);
    for (Phrase& phrase : other.phrases) phrase.words = "la";
    scenario.structure = &other;
    return scenario;
  }

  /// Does what each page in Step shows, and counts those that then come out as they should.
  void play_reworded(const Lesson& lesson, int& pages_done) {
    std::optional<StepRun> run;
    for (const Page& page : lesson.pages) {
      if (page.scenario) run.emplace(reworded(*page.scenario));
      const bool only_steps = std::ranges::all_of(
          page.show_me, [](const Move& move) { return move.kind <= Move::Kind::run; });
      if (!only_steps || (page.mode && page.mode != ModeId::step)) run.reset();
      if (!run || page.show_me.empty()) continue;
      for (const Move& move : page.show_me) move.make_in(*run);
      const Frame frame = run->frame({});
      QVERIFY2(Watcher(page.until).sees_it_done(run->play().scenario, &frame, ModeOutcome::none),
               page.text.c_str());
      ++pages_done;
    }
  }

  std::deque<Structure> reworded_;

 private Q_SLOTS:
  void a_phrase_fills_its_blanks_and_leaves_names_alone() {
    const Phrase phrases[]{{"eat", "eats {0} {0:pies|pie|pies} {1}"}, {"with", "with {0}"}};
    const auto meal = [](int pies) { return Fact::of("eat", pies, Fact::of("with", "{0}|x")); };
    QCOMPARE(in_words(phrases, meal(0)), "eats 0 pies with {0}|x");
    QCOMPARE(in_words(phrases, meal(1)), "eats 1 pie with {0}|x");
    QCOMPARE(in_words(phrases, meal(7)), "eats 7 pies with {0}|x");
    QCOMPARE(notation_of(meal(7)), "eat(7, {0}|x)");
  }

  void no_two_facts_of_a_structure_share_a_name() {
    for (const Structure& structure : structures()) {
      const std::set names(std::from_range,
                           structure.phrases | std::views::transform(&Phrase::name));
      QCOMPARE(names.size(), structure.phrases.size());
    }
  }

  void a_pattern_matches_by_thread_name_and_first_values() {
    const Fact fact = Fact::of("next", Fact::of("pin", 0, 1, 2));
    QVERIFY((FactPattern{"reader", "pin", {"0", "", "2"}}.matches("Reader", fact)));
    QVERIFY((FactPattern{}.matches("Reader", fact)));
    QVERIFY(!(FactPattern{"mover", "pin", {}}.matches("Reader", fact)));
    QVERIFY(!(FactPattern{"", "unpin", {}}.matches("Reader", fact)));
    QVERIFY(!(FactPattern{"", "pin", {"1"}}.matches("Reader", fact)));
    QVERIFY(!(FactPattern{"", "pin", {"0", "1", "2", "3"}}.matches("Reader", fact)));
  }

  void rewording_changes_no_verdict_and_no_count_of_executions() {
    for (const std::string& name : built_in_names()) {
      if (load_scenario(name).flaw == nullptr) continue;
      for (const Scenario& each : {load_scenario(name), load_scenario(name, {"flaw=none"})}) {
        const Exploration before = explore(Play(each), {});
        const Exploration after = explore(Play(reworded(each)), {});
        QVERIFY2(before.result == after.result && before.executions == after.executions &&
                     before.schedule == after.schedule,
                 name.c_str());
      }
    }
  }

  void rewording_changes_no_lesson_of_either_format() {
    int pages_done = 0;
    for (const BuiltInLesson& each : built_in_lessons())
      play_reworded(parse_lesson(each.toml, each.name), pages_done);
    QVERIFY(pages_done > 40);
    const int of_format_2 = std::exchange(pages_done, 0);
    for (const auto& file : std::filesystem::directory_iterator(TESTS_DIR "/formats/1-lessons")) {
      const Lesson lesson = load_lesson(file.path()).value_or(Lesson{});
      QVERIFY(!std::ranges::contains(lesson.pages, Page::Fit::impossible, &Page::fit));
      play_reworded(lesson, pages_done);
    }
    QCOMPARE(pages_done, of_format_2);
  }

  void no_built_in_lesson_waits_for_words() {
    for (const BuiltInLesson& each : built_in_lessons()) {
      for (const Page& page : parse_lesson(each.toml, each.name).pages) {
        QVERIFY(page.fit == Page::Fit::current && !page.point.is_words);
        for (const Condition& condition : page.until) {
          const auto* seen = std::get_if<until::Seen>(&condition);
          QVERIFY(seen == nullptr || std::holds_alternative<FactPattern>(seen->what));
        }
      }
    }
  }

  void words_that_were_never_said_are_known_for_what_they_are() {
    const Scenario ring = load_scenario("ring-lost-wakeup");
    QVERIFY(format_1::could_be_said("ader next: joins the wai", ring));
    QVERIFY(!format_1::could_be_said("reader unpins slot 0", ring));
  }
};

const bool words_test = enrol<WordsTest>("words_test");

}  // namespace ringside::test

#include "words_test.moc"
