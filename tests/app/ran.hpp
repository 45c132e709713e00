#pragma once

#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>
#include <functional>

namespace ringside::test {

/// The program, run to its end with no display. The shell reads `before` and `arguments`.
struct Ran {
  explicit Ran(const QString& arguments, const QString& before = {},
               const std::function<void(QProcess&)>& meanwhile = {}) {
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
      environment.remove(name);
    environment.insert("PROGRAM", PROGRAM);
    process.setProcessEnvironment(environment);
    process.start("bash", {"-o", "pipefail", "-c", before + "\nexec \"$PROGRAM\" " + arguments});
    if (meanwhile) meanwhile(process);
    process.waitForFinished(120'000);
    status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    out = process.readAllStandardOutput();
    err = process.readAllStandardError();
    json = QJsonDocument::fromJson(out);
  }

  int status;
  QByteArray out;
  QString err;
  QJsonDocument json;
};

/// Somewhere for a test's files.
struct Folder {
  QTemporaryDir folder_;

  QString file(const char* name, const QByteArray& text) {
    QFile made(folder_.filePath(name));
    if (!made.open(QIODevice::WriteOnly) || made.write(text) != text.size())
      throw std::runtime_error(name);
    return made.fileName();
  }
  static QByteArray contents(const QString& path) {
    QFile read(path);
    return read.open(QIODevice::ReadOnly) ? read.readAll() : QByteArray();
  }
};

}  // namespace ringside::test
