/// The command line when the machine is not as one would wish, or its input is past a limit.

#include <sys/stat.h>

#include <QJsonArray>
#include <QJsonObject>
#include <csignal>
#include <filesystem>

#include "tests/app/ran.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class MishapTest : public QObject, Folder {
  Q_OBJECT

  static bool refuses(const Ran& ran, const char* cause) {
    if (ran.status == 2 && ran.err.contains(cause) && ran.err.count('\n') == 1) return true;
    qWarning() << ran.status << ran.err.left(300);
    return false;
  }

  /// Once it has used a fifth of a second, and so is well into its work.
  static void interrupt(QProcess& process) {
    const QString stat = QString("/proc/%1/stat").arg(process.processId());
    const auto ticks = [&] { return contents(stat).split(' ').value(13).toInt(); };
    if (eventually([&] { return ticks() >= 20; }))
      kill(static_cast<pid_t>(process.processId()), SIGINT);
  }

 private Q_SLOTS:
  void a_full_disk_keeps_the_old_file() {
    const QString saved = file("old.toml", "old");
    QVERIFY(
        refuses(Ran("explore ring-no-dirty --save " + saved, "ulimit -f 0"), "cannot be saved"));
    QCOMPARE(contents(saved), "old");
    QCOMPARE(QDir(folder_.path()).entryList({"old*"}).size(), 1);
    QVERIFY(refuses(Ran("list >/dev/full"), "No space left"));
  }

  void a_pipe_is_written_into_and_a_link_is_kept() {
    const QString in_folder = "cd " + folder_.path();
    QFile pipe(folder_.filePath("pipe"));
    QCOMPARE(mkfifo(qPrintable(pipe.fileName()), 0600), 0);
    QVERIFY(pipe.open(QIODevice::ReadWrite | QIODevice::Unbuffered));
    QCOMPARE(Ran("explore ring-no-dirty --save pipe", in_folder).status, 1);
    QCOMPARE(pipe.read(10), "format = 2");
    QVERIFY(std::filesystem::is_fifo(folder_.filePath("pipe").toStdString()));
    QCOMPARE(Ran("explore ring-no-dirty --save link", in_folder + "; ln -s target link").status, 1);
    QVERIFY(contents(folder_.filePath("target")).contains("schedule = ["));
  }

  void a_path_need_not_be_utf_8() {
    const QString before = "cd " + folder_.path() + "; name=$'caf\\351'; mkdir -p $name";
    const QString scenario = R"(printf 'structure="counter"\nparams.method="plain"' > $name/$name)";
    QCOMPARE(Ran("explore $name/$name --save $name/run", before + "; " + scenario).status, 1);
    QCOMPARE(Ran("replay $name/run", before).status, 1);
    QCOMPARE(Ran("list", before + "; rm -r $name").status, 0);
  }

  void saving_over_the_scenario_loses_nothing_and_saving_nothing_is_told_of() {
    const QByteArray mine = "# My notes\nstructure = 'counter'\nparams.method = 'plain'";
    const QString path = file("mine.toml", mine);
    QVERIFY(refuses(Ran("explore " + path + " --save " + path), "would not keep its comments"));
    QVERIFY(Ran("explore counter --save " + path).err.contains("nothing was saved"));
    QCOMPARE(contents(path), mine);
  }

  void an_ignored_ctrl_c_stays_ignored() {
    const Ran ran("run ring --seconds 1", "trap '' INT", interrupt);
    QVERIFY(ran.status == 0 && ran.err.isEmpty());
  }

  void a_closed_pipe_is_told_of_and_the_run_is_still_saved() {
    const QString saved = folder_.filePath("run.toml");
    const QString closed = "exec > >(true); wait $!";
    QVERIFY(refuses(Ran("explore ring-no-dirty --save " + saved, closed), "Broken pipe"));
    QCOMPARE(Ran("replay " + saved).status, 1);
  }

  void a_thread_that_cannot_start_is_told_of() {
    // Each thread's stack would be larger than all the memory that is allowed.
    const QString no_threads = "ulimit -s 2000000 -v 1000000";
    for (const char* arguments : {"run log", "measure ring", "measure log", "ring"})
      QVERIFY(refuses(Ran(arguments, no_threads), "a thread could not be started"));
    QCOMPARE(Ran("explore ring-no-dirty", no_threads).status, 1);
  }

  void ctrl_c_gives_what_there_is_so_far() {
    const Ran run("run ring --seconds 1000 --json", {}, interrupt);
    QVERIFY(run.status == 0 && run.err.contains("interrupted"));
    QVERIFY(run.json["counters"]["written"].toInteger() > 0);
    const Ran search("explore window --set movers=2 --seconds 1000 --json", {}, interrupt);
    QCOMPARE(search.status, 3);
    QCOMPARE(search.json["verdict"], "incomplete");
    const Ran sweep("measure window --repeats 1000 --json", {}, interrupt);
    QCOMPARE(sweep.status, 3);
    QVERIFY(!sweep.json.array().isEmpty());
    const QString film = file("film.gif", "old");
    QCOMPARE(Ran("render window-no-recheck --size 4000x3000 --out " + film, {}, interrupt).status,
             130);
    QCOMPARE(contents(film), "old");
  }

  void past_a_limit_it_refuses_with_little_memory_and_time_data() {
    QTest::addColumn<QByteArray>("toml");
    const QByteArray ring = "structure = 'ring'\n";
    const QByteArray thread = "[[thread]]\nscript = []\n";
    QTest::newRow("8 MiB") << ring + QByteArray(9 << 20, '\n');
    QTest::newRow("nested") << ring + "setup = " + QByteArray(1 << 20, '[');
    QTest::newRow("1000 dots") << ring + QByteArray("a.").repeated(1 << 20) + "a = 1";
    QTest::newRow("dots outside quotes")
        << ring + (QByteArray("a.").repeated(999) + "a = [\n{").repeated(127) +
               QByteArray("}]").repeated(127);
    QTest::newRow("512") << ring + thread.repeated(100'000);
    QTest::newRow("64") << ring + thread.repeated(65);
    QTest::newRow("10000") << ring + "setup = [" + QByteArray("'read',").repeated(1'000'000) + "]";
    QTest::newRow("capacity must be") << ring + "[params]\ncapacity = '2 GiB'";
  }
  void past_a_limit_it_refuses_with_little_memory_and_time() {
    QFETCH(QByteArray, toml);
    QVERIFY(refuses(Ran("explore " + file("big.toml", toml), "ulimit -v 1000000 -t 20"),
                    QTest::currentDataTag()));
  }
};

const bool mishap_test = enrol<MishapTest>("mishap_test");

}  // namespace ringside::test

#include "mishap_test.moc"
