#include <QRegularExpression>

#include "tests/app/ran.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class InstallTest : public QObject, Folder {
  Q_OBJECT

 private Q_SLOTS:
  void it_works_from_any_prefix_with_no_other_file() {
    const QDir prefix(folder_.filePath("a prefix é"));
    QCOMPARE(QProcess::execute(CMAKE, {"--install", BUILD_DIR, "--prefix", prefix.path()}), 0);
    for (const char* path :
         {"share/applications/ringside.desktop", "share/icons/hicolor/scalable/apps/ringside.svg",
          "share/man/man1/ringside.1.gz", "share/doc/ringside/docs/ring.md",
          "include/ringside/sync.hpp"})
      QVERIFY2(prefix.exists(path), path);
    const Ran ran("list", QString("cd /; PROGRAM='%1'").arg(prefix.filePath("bin/ringside")));
    QVERIFY(ran.out.contains("lesson-cas") && ran.out.contains("ring-no-dirty"));
  }

  void the_manual_page_has_every_command_and_option() {
    const QString page = QString(contents(TESTS_DIR "/../packaging/ringside.1")).remove('\\');
    QString help = Ran("--help").out;
    int commands = 0;
    for (const auto& command :
         QRegularExpression(R"(\n  (\w+) )").globalMatch(help.section("Subcommands:", 1))) {
      QVERIFY2(page.contains(QRegularExpression(R"(\n\.BI? )" + command.captured(1))),
               qPrintable(command.captured(1)));
      help += Ran(command.captured(1) + " --help").out;
      ++commands;
    }
    QVERIFY(commands >= 7);
    for (const auto& option : QRegularExpression(R"(--\w+)").globalMatch(help))
      QVERIFY2(page.contains(option.captured()), qPrintable(option.captured()));
  }
};

const bool install_test = enrol<InstallTest>("install_test");

}  // namespace ringside::test

#include "install_test.moc"
