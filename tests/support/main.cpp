#include <QCoreApplication>

#include "tests/support/test.hpp"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

/// The first argument names the class. The rest are Qt Test's.
int main(int argc, char** argv) {
  const auto& classes = ringside::test::classes();
  if (argc < 2 || !classes.contains(argv[1])) {
    for (const auto& [name, make] : classes) qInfo("usage: %s %s", argv[0], name.c_str());
    return 2;
  }
  // A fixed seed unless one is given. RapidCheck prints it.
  if (qEnvironmentVariableIsEmpty("RC_PARAMS")) qputenv("RC_PARAMS", "seed=1");
  const Application application(argc, argv);
  return QTest::qExec(classes.at(argv[1])().get(), argc - 1, argv + 1);
}
