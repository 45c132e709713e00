#include <QListWidget>
#include <QTabWidget>

#include "model/bad_input.hpp"
#include "modes/explore/explore.hpp"
#include "tests/support/test.hpp"
#include "tests/ui/desk.hpp"
#include "ui/lessons/guide.hpp"
#include "ui/lessons/lesson_list.hpp"
#include "ui/modes/step_mode.hpp"
#include "ui/text.hpp"

namespace ringside::test {

using core::Move;

/// Does what pages ask, with the controls that a student has.
struct Student : Desk {
  Student() : Desk("ring") {}

  void pick(const QString& list_name, const std::string& name) const {
    click("Lessons");
    auto& list = named<QListWidget>(list_name);
    const QModelIndex index =
        list.model()
            ->match(list.model()->index(0, 0), Qt::UserRole, ui::qt(name), 1, Qt::MatchExactly)
            .value(0);
    list.scrollTo(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(index).center());
  }
  [[nodiscard]] const core::Page* page() const { return window.findChild<ui::Guide*>()->page(); }
  [[nodiscard]] QPushButton& onward() const {
    return find<QPushButton>(
        [](const auto& each) { return each.text() == "Continue" || each.text() == "Finish"; });
  }
  [[nodiscard]] const core::StepRun& run() const {
    return dynamic_cast<ui::StepMode&>(window.mode()).run();
  }

  void step(std::size_t thread) { press(static_cast<Qt::Key>(Qt::Key_1 + thread)); }

  void take(const engine::Move& move) {
    if (!move.departure) return step(move.thread);
    const auto& ways = window.mode().frame()->threads[move.thread].ways;
    choose_way(static_cast<int>(move.thread),
               std::ranges::find(ways, move.departure, &core::Way::departure) - ways.begin());
  }

  void make(const Move& move) {
    const auto& threads = scenario().threads;
    const auto thread = static_cast<std::size_t>(
        std::ranges::find(threads, move.thread, &core::ThreadGroup::name) - threads.begin());
    const auto has_said = [&] {
      const auto step = window.mode().frame()->last_step.value_or(core::StepView{});
      return !move.until || move.until->matches(move.thread, step.fact);
    };
    switch (move.kind) {
      case Move::Kind::step:
        for (step(thread); !has_said() && run().can_step(thread);) step(thread);
        return;
      case Move::Kind::finish:
        named<ui::ThreadList>("threads").setCurrentIndex(
            named<ui::ThreadList>("threads").model()->index(static_cast<int>(thread), 0));
        return click("Finish operation");
      case Move::Kind::run:
        while (!run().is_over()) click("Next");
        return;
      case Move::Kind::fail:
        press(Qt::Key_Home);
        return std::ranges::for_each(explore(run().play(), {}).schedule,
                                     [this](const engine::Move& each) { take(each); }),
               void();
      case Move::Kind::set: return choose(ui::qt(move.setting.key), ui::qt(move.setting.value));
      case Move::Kind::measure: return click("Start");
      case Move::Kind::mode: return click(ui::qt(name_of(move.mode)));
      case Move::Kind::trouble:
        return click(ui::qt(scenario().structure->troubles[move.trouble].label));
    }
  }

  void write_scripts(const core::Scenario& solved) const {
    const auto text_of = [](const core::Script& script) {
      QStringList texts;
      for (const auto& operation : script) texts << ui::qt(operation.text);
      return texts.join(';');
    };
    find<QTabWidget>([](const auto& tabs) {
      return tabs.tabText(1) == "Scripts";
    }).setCurrentIndex(1);
    type("Script: " + ui::qt(solved.threads[0].name), text_of(solved.threads[0].script));
    for (const auto& listener : solved.listeners)
      type("Script: In the first callback to " + ui::qt(listener.name), text_of(listener.script));
  }
};

class LessonsTest : public QObject {
  Q_OBJECT

  static void take_page(Student& student) {
    const core::Page page = *student.page();
    if (page.mode == core::ModeId::live || page.steps_per_second)
      student.named<QSlider>("speed").setValue(22);
    if (!page.point.text.empty())
      QTRY_VERIFY2(!student.named<ui::ViewSurface>("view").parts_at(page.point).empty(),
                   page.point.text.c_str());
    if (!page.choices.empty()) {
      student.click(ui::qt(page.choices[(page.answer + 1) % page.choices.size()]));
      QVERIFY(!student.onward().isEnabled());
      student.click(ui::qt(page.choices[page.answer]));
    }
    if (!page.show_me.empty()) QVERIFY2(!student.onward().isEnabled(), page.text.c_str());
    if (page.solved) student.write_scripts(*page.solved);
    if (page.mode == core::ModeId::live) QVERIFY(student.until([](const auto&) { return true; }));
    for (const Move& move : page.show_me) student.make(move);
    QTRY_VERIFY2_WITH_TIMEOUT(student.onward().isEnabled(), page.text.c_str(), 40'000);
    QTest::mouseClick(&student.onward(), Qt::LeftButton);
  }

  static void take(Student& student, const QString& list, const std::string& name) {
    student.pick(list, name);
    QVERIFY2(student.page() != nullptr, name.c_str());
    while (student.page() != nullptr && !QTest::currentTestFailed()) take_page(student);
    QVERIFY2(student.settings.contains(ui::progress_key(name)), name.c_str());
  }

 private Q_SLOTS:
  void every_lesson_plays_to_its_end_data() {
    QTest::addColumn<int>("unused");
    for (const std::string& name : core::built_in_lesson_names()) QTest::newRow(name.c_str()) << 0;
  }
  void every_lesson_plays_to_its_end() {
    Student student;
    take(student, "Lessons", QTest::currentDataTag());
  }

  void a_lesson_of_format_1_plays_to_its_end() {
    Student student;
    student.window.open(TESTS_DIR "/formats/1-lessons/03-barriers.toml");
    QVERIFY(student.page() != nullptr);
    while (student.page() != nullptr && !QTest::currentTestFailed()) take_page(student);
  }

  void a_page_of_format_1_that_cannot_be_done_says_so_and_can_be_passed() {
    const std::string page =
        "[[page]]\ntext = 'x'\nscenario = 'window'\nmode = 'Step'\n"
        "setup = ['set 0']\nthreads = ['a: get 0; move']\n";
    Student student;
    student.window.begin(core::parse_lesson(
        page + "until = ['said juggles']\n" +                               // never said
            page + "until = ['violation deadlock']\nshow_me = ['run']\n" +  // a fault that is fixed
            page + "until = ['said frees']\nshow_me = ['step a']\n",
        "own.toml"));
    for (int done = 0; done < 3; ++done) {
      QCOMPARE(student.onward().isEnabled(), done == 0);
      if (done > 0) student.click("Show me");
      QVERIFY(student.named<QLabel>("reply").text().contains("written for an earlier Ringside"));
      QTest::mouseClick(&student.onward(), Qt::LeftButton);
    }
    QVERIFY(student.page() == nullptr);
  }

  void every_challenge_plays_to_its_end_at_par() {
    Student student;
    for (const std::string& name : core::built_in_names()) {
      if (core::load_scenario(name).flaw == nullptr || QTest::currentTestFailed()) continue;
      take(student, "Challenges", name);
      QCOMPARE(student.settings.value(ui::progress_key(name)).toULongLong(),
               core::challenge_for(name).pages[0].par.value_or(0));
    }
  }

  void a_wrong_order_does_not_advance_and_the_solution_can_be_watched() {
    Student student;
    student.pick("Challenges", "window-test-then-lock");
    student.make({Move::Kind::run});
    QVERIFY(!student.onward().isEnabled());
    QVERIFY(student.named<QLabel>("reply").text().startsWith("That did not do it"));
    student.click("Hint");
    QVERIFY(student.named<QLabel>("reply").text().startsWith("Hint 1 of"));
    student.click("Show me");
    QTRY_VERIFY_WITH_TIMEOUT(student.onward().isEnabled(), 40'000);
  }

  void a_lesson_is_chosen_and_answered_by_keyboard() {
    Student student;
    student.press(Qt::Key_5, Qt::ControlModifier);
    for (const Qt::Key key :
         {Qt::Key_Home, Qt::Key_Return, Qt::Key_Tab, Qt::Key_Return, Qt::Key_Return}) {
      student.press(key);
      QCoreApplication::processEvents();
    }
    QVERIFY(student.page() != nullptr &&
            student.page()->text.starts_with("First the polite order"));
  }

  void a_clicker_alone_gives_a_lesson_in_presenter_mode() {
    Student student;
    student.pick("Lessons", "lesson-slot-reuse");
    student.press(Qt::Key_F5);
    QVERIFY(student.window.isFullScreen());
    QVERIFY(QTest::qWaitFor(
        [&] {
          student.press(Qt::Key_PageDown);
          return student.page() == nullptr;
        },
        60'000));
    QVERIFY(!student.window.isFullScreen());
  }

  void a_mistake_in_a_lesson_is_reported_with_its_line() {
    const std::string page = "[[page]]\ntext = 'x'\n";
    const std::map<std::string, std::string> mistakes{
        {page, "own.toml:1: the first page needs a scenario"},
        {page + "scenario = '/etc/passwd'", "own.toml:3: unknown built-in scenario"},
        {page + "scenario = 'ring'\nuntil = ['more droped 2']",
         "own.toml:4: unknown counter 'droped'; did you mean 'dropped'?"},
        {page + "scenario = 'counter'\nuntil = ['violation lost update']",
         "own.toml:4: unknown violation 'lost update'; did you mean 'lost-update'?"},
        {page + "scenario = 'ring'\nuntil = ['result droped']",
         "own.toml:4: unknown fact 'droped'; did you mean 'dropped'?"},
        {page + "scenario = 'ring'\nuntil = ['did scan(0']",
         "own.toml:4: 'scan(0' lacks its closing"},
        {page + "scenario = 'ring'\nshow_me = ['step nobody']", "own.toml:4: unknown thread"},
        {page + "scenario = 'ring'\nchoices = ['a', 'b']\nanswer = 3",
         "own.toml:5: answer must be"}};
    for (const auto& [toml, wanted] : mistakes) {
      std::string message;
      try {
        std::ignore = core::parse_lesson(toml, "own.toml");
      } catch (const core::BadInput& error) {
        message = error.what();
      }
      QVERIFY2(message.starts_with(wanted), message.c_str());
    }
  }
};

const bool lessons_test = enrol<LessonsTest>("lessons_test");

}  // namespace ringside::test

#include "lessons_test.moc"
