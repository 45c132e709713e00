#include <QImageReader>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

#include "tests/app/ran.hpp"
#include "tests/haproxy/ring_maker.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class CommandLineTest : public QObject, Folder {
  Q_OBJECT

 private Q_SLOTS:
  void help_and_version_need_no_display() {
    QVERIFY(Ran("--help").out.contains("explore"));
    QVERIFY(Ran("run --help").out.contains("--seconds"));
    QVERIFY(Ran("--version").out.startsWith("ringside "));
  }

  void list_gives_each_scenario_with_its_kind() {
    const QJsonArray all = Ran("list --json").json.array();
    QCOMPARE(
        all[0].toObject(),
        (QJsonObject{
            {"name", "ring"}, {"title", "Ring buffer"}, {"kind", "live"}, {"structure", "ring"}}));
    QVERIFY(std::count_if(all.begin(), all.end(),
                          [](const QJsonValue& each) { return each["kind"] == "flaw"; }) >= 31);
  }

  void run_gives_threads_counters_and_violations() {
    const Ran ran("run --set readers=2 ring --seconds 0.2 --set guard=cas --json");
    QCOMPARE(ran.status, 0);
    QCOMPARE(ran.json["threads"][2]["name"], "reader 2");
    QCOMPARE(ran.json["threads"][2]["role"], "reader");
    QCOMPARE(ran.json["counters"]["delivered"].toInteger(),
             2 * ran.json["counters"]["written"].toInteger(-1));
    QCOMPARE(ran.json["violations"].toArray({1}).size(), 0);
    const Ran flawed("run window-overwrite-counts --json");
    QCOMPARE(flawed.status, 1);
    QCOMPARE(flawed.json["violations"][0]["kind"], "deadlock");
  }

  void explore_saves_a_run_that_replay_and_render_follow() {
    const QString saved = folder_.filePath("saved.toml");
    const Ran found("explore ring-lost-wakeup --json --save " + saved);
    QCOMPARE(found.status, 1);
    QCOMPARE(found.json["verdict"], "violated");
    QVERIFY(found.json["violation"]["steps"][0]["source"].toString().startsWith(
        "core/ringside/ring/ring.hpp:"));
    const Ran replayed("replay --json " + saved);
    QCOMPARE(replayed.status, 1);
    QCOMPARE(replayed.json["steps"], found.json["violation"]["steps"]);

    const auto picture = [&](int step) {
      const QString path = folder_.filePath(QString("%1.png").arg(step));
      return Ran(QString("render %1 --out %2 --step %3 --size 800x500").arg(saved, path).arg(step))
                         .status == 0
                 ? QImage(path)
                 : QImage();
    };
    QCOMPARE(picture(0).size(), QSize(800, 500));
    QVERIFY(picture(0) != picture(5));
    QVERIFY(picture(999).isNull());

    const QByteArray other_steps = contents(saved).replace("or waiters", "add waiters");
    const Ran retold("replay " + file("old.toml", other_steps));
    QVERIFY(retold.status == 1 && retold.out.contains("no longer fit"));
    const Ran misfit("replay " +
                     file("bare.toml", other_steps.left(other_steps.indexOf("[story]"))));
    QCOMPARE(misfit.status, 2);
    QVERIFY(misfit.err.contains("stops fitting at step"));
  }

  void explore_has_an_exit_status_for_each_verdict() {
    QCOMPARE(Ran("explore ring-lost-wakeup --set flaw=none").status, 0);
    const Ran cut_short("explore window --set movers=2 --seconds 0.001 --json");
    QCOMPARE(cut_short.status, 3);
    QCOMPARE(cut_short.json["verdict"], "incomplete");
  }

  void measure_gives_a_row_for_each_combination() {
    const QJsonArray rows =
        Ran("measure window --sweep setters=1,2 --sweep scheme=1,3 --seconds 0.02 --json")
            .json.array();
    QCOMPARE(rows.size(), 4);
    QCOMPARE(rows[3].toObject()["scheme"], 3);
    const QByteArray csv = Ran("measure ring --sweep readers=1 --seconds 0.02 --csv").out;
    QVERIFY(csv.startsWith("readers,throughput,") && csv.count("\r\n") == 2);
  }

  void a_run_is_exported_as_a_film_a_handout_and_a_trace() {
    const auto exported = [&](const char* name, const char* options) {
      const QString path = folder_.filePath(name);
      return Ran(QString("render window-test-then-lock --size 400x260 --out %1 %2")
                     .arg(path, options))
                         .status == 0
                 ? path
                 : QString();
    };
    QCOMPARE(QImageReader(exported("run.gif", "--step 4")).imageCount(), 5);
    QCOMPARE(contents(exported("run.pdf", "--step 4 --handout")).count("/Type /Page\n"), 5);
    const QJsonArray events =
        QJsonDocument::fromJson(contents(exported("run.json", "")))["traceEvents"].toArray();
    QCOMPARE(events.last()["name"], "two threads have the same entry LOCKED");
  }

  void dump_prints_bytes_as_they_are_and_tells_of_damage() {
    RingMaker ring(72);
    const std::string odd("a\x1b\xff\0", 4);
    for (const std::string& text : {odd, std::string(), std::string("last")}) ring.write(text);
    ring[Offset{6}] = 2;
    const QString path = file("a.ring", ring.bytes());
    QCOMPARE(Ran("dump " + path).out, QByteArray::fromStdString(odd + "\n\nlast\n"));
    const QJsonValue messages = Ran("dump --json " + path).json["messages"];
    QCOMPARE(QByteArray::fromBase64(messages[0]["base64"].toString().toLatin1()).toStdString(),
             odd);
    QCOMPARE(messages[1].toObject(),
             (QJsonObject{{"offset", 6}, {"readers", 2}, {"length", 0}, {"text", ""}}));
    QCOMPARE(Ran("render " + path + " --out " + path + ".png").status, 0);
    ring[Offset{9}] = 99;
    const Ran damaged("dump " + file("b.ring", ring.bytes()));
    QCOMPARE(damaged.status, 1);
    QCOMPARE(damaged.out.size(), 6);
    const Ran cut("dump " + file("c.ring", ring.bytes().left(79)));
    QCOMPARE(cut.status, 2);
    ring[Offset{9}] = 4;
    const Ran shortened("dump " + file("d.ring", ring.bytes().left(4000)));
    QVERIFY(shortened.status == 1 && shortened.out.endsWith("last\n"));
    QVERIFY(shortened.err.contains("cut short"));
  }

  void following_ends_when_its_reader_does() {
    RingMaker ring(192);
    ring.write("only");
    const Ran ran("dump --follow " + file("quiet.ring", ring.bytes()) + " | head -1");
    QVERIFY(ran.status == 2 && ran.out == "only\n");
  }

  void run_finishes_scripts_or_says_that_it_did_not() {
    const QString path = file("mixed.toml",
                              "structure = 'counter'\n[[thread]]\nrole = 'adder'\ndelay_ms = 5\n"
                              "[[thread]]\nname = 'a'\ndelay_ms = 1100\nscript = 'add; add; add'");
    const Ran whole("run --json " + path);
    QVERIFY(whole.status == 0 && whole.json["threads"][1]["operations"] == 3);
    QVERIFY(whole.json["seconds"].toDouble() >= 2.2);
    const Ran cut("run --json --seconds 0.1 " + path);
    QVERIFY(cut.status == 3 && cut.json["cut_short"][0] == "a");
  }

  void explore_takes_a_memory_model_and_tries_orders() {
    const Ran weak("explore window-both-miss --orders --jobs 2 --json");
    QCOMPARE(weak.status, 1);
    QCOMPARE(weak.json["memory"], "c++");
    const QJsonArray steps = weak.json["violation"]["steps"].toArray();
    QCOMPARE(
        std::ranges::count_if(steps, [](const QJsonValue& step) { return step["stale"].toBool(); }),
        1);
    QCOMPARE(weak.json["cures"][0][0]["order"], "seq_cst");
    QVERIFY(weak.json["cures"][0][0]["source"].toString().contains("window-both-miss.hpp:"));

    const Ran strong("explore window-both-miss --memory SC --orders --json");
    QCOMPARE(strong.status, 0);
    QCOMPARE(strong.json["memory"], "sc");
    QCOMPARE(strong.json["orders"][0]["operation"], "load start");
    QCOMPARE(strong.json["orders"][0]["written"], "seq_cst");
    QCOMPARE(strong.json["orders"][0]["weakest"], "relaxed");
    for (const QString bad : {"--memory tso", "--jobs 0"})
      QCOMPARE(Ran("explore ring " + bad).status, 2);
  }

  void the_step_limit_is_named() {
    const QString script = "[[thread]]\nscript = '" + QString("add;").repeated(10'000) + "'\n";
    const QString counter = "structure = 'counter'\n";
    QString steps;
    for (int i = 0; i < 200'000; ++i) steps += QString("'thread %1',").arg(1 + i / 40'000);
    const QString rest = "[params]\nmethod = 'locked'\n" + script.repeated(6);
    const Ran ran("replay " +
                  file("long.toml", (counter + "schedule = [" + steps + "]\n" + rest).toUtf8()));
    QVERIFY(ran.status == 3 && ran.out.contains("at most 200,000 steps"));
    const Ran search("explore " + file("end.toml",
                                       "structure = 'window'\nparams.common_size = 200001\n"
                                       "thread = [{script = 'end'}]"));
    QVERIFY(search.status == 3 && search.out.contains("at most 200,000 steps"));
  }

  void a_counter_that_loses_updates_is_never_the_best() {
    const Ran ran("measure counter --sweep method=plain,cas --set adders=1 --seconds 0.02");
    QVERIFY(ran.out.contains("method=cas reached") && ran.out.contains("does not compete"));
  }

  void vector_pictures_keep_text_as_text() {
    const QString scenario = file(
        "odd.toml", "structure = 'notify'\ntitle = '<a & b>'\ndescription = \"\\u0007\\uFFFF\"");
    QCOMPARE(Ran("render " + scenario + " --out " + folder_.filePath("a.SVG")).status, 0);
    QXmlStreamReader svg(contents(folder_.filePath("a.SVG")));
    QStringList texts;
    while (!svg.atEnd())
      texts << (svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : "");
    QVERIFY(!svg.hasError() && texts.contains("<a & b>"));
    QCOMPARE(Ran("render window --out " + folder_.filePath("a.pdf")).status, 0);
    QVERIFY(contents(folder_.filePath("a.pdf")).startsWith("%PDF"));
  }

  void bad_input_exits_2_with_one_line_data() {
    QTest::addColumn<QString>("cause");
    QTest::newRow("run") << "SCENARIO is required";
    QTest::newRow("run rng") << "did you mean 'ring'?";
    QTest::newRow("run ring --set readers=256") << "0 to 255";
    QTest::newRow("run ring --seconds nan") << "above 0";
    QTest::newRow("run ring --fast") << "--fast";
    QTest::newRow("replay ring") << "no schedule";
    QTest::newRow("measure ring --sweep readers=1,x") << "not 'x'";
    QTest::newRow("render ring --out a.bmp") << ".png";
    QTest::newRow("render ring --out /no/such/a.png") << "cannot be saved";
    QTest::newRow("render ring --out a.png --size 9999999x1") << "expected WxH";
    QTest::newRow("explore ring-no-dirty --save /no/such/a.toml") << "cannot be saved";
    QTest::newRow("ring") << "no display";
  }
  void bad_input_exits_2_with_one_line() {
    QFETCH(QString, cause);
    const Ran ran(QTest::currentDataTag());
    QCOMPARE(ran.status, 2);
    QVERIFY2(ran.err.contains(cause) && ran.err.count('\n') == 1, qPrintable(ran.err));
    QCOMPARE(ran.out, "");
  }
};

const bool command_line_test = enrol<CommandLineTest>("command_line_test");

}  // namespace ringside::test

#include "command_line_test.moc"
