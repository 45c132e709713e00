#include <QTemporaryDir>

#include "course/lesson.hpp"
#include "files/catalog.hpp"
#include "files/scenario_file.hpp"
#include "files/source_text.hpp"
#include "model/bad_input.hpp"
#include "modes/explore/stage.hpp"
#include "structures/registry.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;

Scenario checked(const std::string& toml) {
  Scenario parsed = parse_scenario(toml, "demo.toml");
  parsed.check();
  return parsed;
}

QString refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

class FileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_built_in_loads_and_reads_back_the_same() {
    for (const std::string& name : built_in_names()) {
      const std::string saved = to_toml(load_scenario(name));
      QCOMPARE(to_toml(checked(saved)), saved);
    }
  }

  void every_flaw_has_its_scenario_and_both_steps_in_the_source() {
    int flaws = 0;
    for (const Structure& structure : structures()) {
      for (const Flaw* flaw : structure.flaws) {
        if (!flaw->id.starts_with(structure.name)) continue;
        ++flaws;
        QCOMPARE(load_scenario(std::string(flaw->id)).flaw, flaw);
        for (const std::string& text : {right_code(*flaw), wrong_code(*flaw)}) {
          QVERIFY2(text.ends_with("}\n") && !text.contains("lacks") &&
                       std::ranges::count(text, '{') == std::ranges::count(text, '}'),
                   std::string(flaw->id).c_str());
        }
      }
    }
    QVERIFY(flaws >= 31);
  }

  void a_file_as_people_save_it_means_what_the_clean_one_does() {
    const std::string clean =
        "structure = \"window\"\n[params]\nscheme = 3\n[[thread]]\nname = \"a\"\nscript = [\"set 0 "
        "pending\"]\n";
    const std::string messy =
        "\xEF\xBB\xBF\r\n  Structure = \" Window \"\r\n\r\n[Params]\r\nSCHEME = \"3\"\r\n"
        "[[Thread]]\r\nName = \" a \"\r\nscript = [\"  Set   0  PENDING \", \"\"]";
    QCOMPARE(to_toml(checked(messy)), to_toml(checked(clean)));
  }

  void every_kind_of_file_means_the_same_as_windows_saves_it() {
    const QTemporaryDir folder;
    const auto resaved = [&](const char* name) {
      QFile clean(QString(TESTS_DIR "/formats/") + name);
      QFile messy(folder.filePath("übung 1 – 课.TOML"));
      if (clean.open(QIODevice::ReadOnly) && messy.open(QIODevice::WriteOnly))
        messy.write("\xEF\xBB\xBF" +
                    clean.readAll().replace("\n", " \r\n\r\n  ").replace("title =", "TITLE="));
      return messy.fileName().toStdString();
    };
    for (const char* name : {"1-scenario.toml", "1-run.toml"}) {
      QCOMPARE(to_toml(load_scenario(resaved(name))),
               to_toml(load_scenario(std::string(TESTS_DIR "/formats/") + name)));
    }
    const Lesson lesson = load_lesson(resaved("1-lesson.toml")).value_or(Lesson{});
    QCOMPARE(lesson.title, "Every key of a lesson");
    QCOMPARE(lesson.pages.size(), 3U);
  }

  void files_of_format_1_still_open_whole() {
    const Scenario old = load_scenario(TESTS_DIR "/formats/1-scenario.toml");
    QCOMPARE(old.description, "As release 1.0.0 reads it.");
    QCOMPARE(old.text("flaw") + " " + old.text("strategy") + " " + old.text("capacity") + " " +
                 old.text("seed"),
             "notify-leave-early wait 7 5");
    QCOMPARE(old.count_of("producer"), 2);
    QCOMPARE(old.threads.at(0).delay.count(), 3);
    QCOMPARE(old.threads.at(1).script.size() + old.setup.size() + old.listeners.at(0).script.size(),
             6U);
    const Lesson lesson = load_lesson(TESTS_DIR "/formats/1-lesson.toml").value_or(Lesson{});
    QCOMPARE(lesson.pages.at(0).answer, 1U);
    QCOMPARE(lesson.pages.at(1).until.size() + lesson.pages.at(2).until.size(), 10U);
    QCOMPARE(lesson.pages.at(1).show_me.size() + lesson.pages.at(2).show_me.size(), 8U);
  }

  void operations_mean_the_same_however_they_are_typed() {
    const auto setup = [](const std::string& top, const std::string& typed) {
      return to_toml(checked(top + "\nsetup = " + typed));
    };
    const std::string ring = "structure = 'ring'\nparams.capacity = '4 KiB'";
    for (const char* typed : {"['write 1KiB, write 2']", "'write 1 kib;write 2,'",
                              "['''\r\nwrite 1024\r\n write 2\n''']",
                              "[\u00A0'write\u00A01024',\u3000'\u200Bwrite 2']"}) {
      QCOMPARE(setup(ring, typed), setup(ring, "['write 1024', 'write 2']"));
    }
    const Scenario named = checked(
        "structure = 'notify'\nsetup = ['remove Audit  log nowait, poll', 'remove a,b']\n"
        "listener = [{name = 'audit log'}, {name = 'a,b'}]");
    QCOMPARE(names_of(named.setup, &Operation::text),
             (std::vector<std::string>{"remove audit log nowait", "poll", "remove a,b"}));
  }

  void whatever_is_saved_opens() {
    const std::string longest(limits::name_length, 'x');
    std::string toml = "structure = 'counter'\ndescription = '''";
    for (int line = 0; line < 2000; ++line) toml += "One. \"Two\". # Three.\n";
    toml += "'''\nthread = [{name = '" + longest + "', role = 'adder', count = 2}, ";
    const Play play(checked(toml + "{name = 'X" + longest.substr(1) + " 1', script = 'add'}]"));
    QCOMPARE(to_toml(checked(to_toml(play.scenario))), to_toml(play.scenario));
  }

  void a_lesson_keeps_the_case_of_its_threads_names() {
    const Lesson lesson = parse_lesson(
        "[[page]]\ntext = 'x'\nscenario = 'counter'\nthreads = ['Alice: add']\n"
        "show_me = ['step alice']",
        "own.toml");
    QCOMPARE(lesson.pages[0].show_me[0].thread, "Alice");
  }

  void odd_text_survives_saving() {
    Scenario odd = checked(
        "structure = 'ring'\ntitle = '<b>\"é\" \\ x'\n[[thread]]\nname = 'a: \"b\"'\nscript = []");
    odd.schedule = {{"a: \"b\"", "load tail"}};
    const Scenario back = checked(to_toml(odd));
    QCOMPARE(back.title, odd.title);
    QVERIFY(back.schedule == odd.schedule);
  }

  void overrides_change_thread_counts_and_take_units() {
    const Scenario ring = load_scenario("ring", {"readers=0", " Capacity = 64 KiB", "guard=CAS"});
    QCOMPARE(ring.count_of("reader"), 0);
    QCOMPARE(ring.value("capacity"), 65536);
    QCOMPARE(ring.text("guard"), "cas");
    QCOMPARE(load_scenario("ring", {"readers=256", "flaw=ring-count-overflow"}).count_of("reader"),
             256);
  }

  void what_the_window_shows_may_be_typed_in_a_file() {
    const Scenario typed =
        checked("structure = 'window'\nflaw = 'no-recheck'\nsetup = ['get 0; revert']");
    QCOMPARE(typed.text("flaw"), "window-no-recheck");
    QCOMPARE(typed.setup.size(), 2U);
  }

  void a_default_gives_way_to_a_stated_value() {
    QCOMPARE(load_scenario("window", {"common_size=64"}).value("special_size"), 64);
    QCOMPARE(load_scenario("ring", {"payload_max=0"}).value("payload_min"), 0);
  }

  void a_bad_override_names_its_cause_data() {
    QTest::addColumn<QString>("setting");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* setting, const char* message) {
      QTest::newRow(setting) << setting << message;
    };
    row("readers=256", "readers must be a whole number from 0 to 255, not 256");
    row("readers=-1", "from 0 to 255");
    row("readers=3.5", "not '3.5'");
    row("capacity=99999999999 GiB", "capacity must be");
    row("guard=mutex", "Allowed: rwlock, cas");
    row("reader=1", "did you mean 'readers'?");
    row("flaw=ring-no-dirt", "did you mean 'ring-no-dirty'?");
    row("readers", "expected KEY=VALUE");
  }
  void a_bad_override_names_its_cause() {
    QFETCH(QString, setting);
    QFETCH(QString, message);
    const QString refusal =
        refusal_of([&] { std::ignore = load_scenario("ring", {setting.toStdString()}); });
    QVERIFY2(refusal.startsWith("--set: ") && refusal.contains(message), qPrintable(refusal));
  }

  void a_bad_file_names_its_line_and_cause_data() {
    QTest::addColumn<QString>("toml");
    QTest::addColumn<QString>("message");
    const auto row = [](const QString& toml, const char* message) {
      QTest::newRow(message) << toml << message;
    };
    const QString ring = "structure = 'ring'\n";
    row("", "1: structure is missing");
    row("structure = ", "1: not valid TOML");
    row("format = 3\nnovelty = 1", "1: the file has format 3");
    row("structure = 'rung'", "1: unknown structure 'rung'; did you mean 'ring'?");
    row(ring + "titel = 'x'", "2: unknown key 'titel'; did you mean 'title'?");
    row(ring + "title = 'a'\nTitle = 'b'", "2: 'title' is given twice");
    row("structure = window",
        "1: not valid TOML: Error while parsing value: could not determine value type; text needs "
        "quotes");
    row(ring + "[params]\nsetup = []", "3: setup belongs above [params]");
    row("structure = 'window'\n[params]\nsize = 4",
        "3: unknown key 'size'; did you mean 'common_size'?");
    row(ring + "setup = 3", "2: setup must be a list");
    row(ring + "setup = [\n'raed']", "3: unknown operation 'raed'; did you mean 'read'?");
    row(ring + "setup = ['write lots']", "2: in 'write lots', BYTES must be a whole number");
    row(ring + "[params]\npayload_min = 9\npayload_max = 8",
        "4: payload_max (8) must be at least payload_min (9)");
    row(ring + "[params]\ncapacity = 1.5", "3: capacity must be a whole number");
    row(ring + "[[thread]]\nname = 'a'", "2: a thread needs either a role or a script");
    row(ring + "[[thread]]\nrole = 'writer'\ncount = 2",
        "4: count must be a whole number from 0 to 1");
    row(ring + "[[thread]]\nrole = 'writer'\n[[thread]]\nscript = ['write 1']",
        "5: a ring has one writer");
    row(ring + "[params]\nreaders = 2\n[[thread]]\nrole = 'reader'\ncount = 3",
        "3: readers is 2 here, but the threads count 3");
    row(ring + "[[thread]]\nname = 'a'\nscript = []\n[[thread]]\nname = 'A'\nscript = []",
        "5: two threads are named 'A'");
    row("capacity = 9\n" + ring, "1: capacity is a parameter, and belongs under [params]");
    row(ring + "[[thread]]\nscript = []\nsetup = []", "4: setup belongs above");
    row(ring + "[[thread]]\nscript = []\nguard = 'cas'", "4: guard is a parameter");
    row(ring + "title = “a”", "2: “ is a curly quote");
    row(ring + "flaw = 'no-dirty'\n[params]\nflaw = 'none'", "4: flaw is none here, but ring-no");
    row(ring + "zzzzzzzz = 1", "2: unknown key 'zzzzzzzz'. Allowed");
    row("[[page]]\ntext = 'a'", "1: this is a lesson");
    row("structure = 'notify'\nsetup = 'add a poll'", "2: in 'add a poll', put ';' between");
    row(ring + "[[listener]]\nname = 'a'", "2: a ring has no listeners");
    row(ring + QString("a.").repeated(100'000) + "a = 1", "2: a file may have at most 1000 dots");
    row("structure = 'window'\nsetup = ['revert']", "2: this revert has no get before it");
    row("structure = 'notify'\nsetup = ['remove lgo']\n[[listener]]\nname = 'log'",
        "2: unknown listener 'lgo'; did you mean 'log'?");
    row("structure = 'notify'\nsetup = ['throw']", "2: only a listener's script may throw");
  }
  void a_bad_file_names_its_line_and_cause() {
    QFETCH(QString, toml);
    QFETCH(QString, message);
    const QString refusal = refusal_of([&] { checked(toml.toStdString()); });
    QVERIFY2(refusal.startsWith("demo.toml:" + message), qPrintable(refusal));
  }

  void a_missing_or_endless_file_is_refused() {
    const auto refusal = [](const char* name) {
      return refusal_of([name] { std::ignore = load_scenario(name); });
    };
    QVERIFY(refusal("rnig").contains("did you mean 'ring'?"));
    QVERIFY(refusal("no/such.toml").contains("No such file"));
    QVERIFY(refusal("/").contains("Is a directory"));
    QVERIFY(refusal("/dev/zero").contains("larger than the limit"));
  }
};

const bool file_test = enrol<FileTest>("file_test");

}  // namespace ringside::test

#include "file_test.moc"
