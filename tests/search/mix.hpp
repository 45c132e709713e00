/// Scenarios written on one line, as in mixes.txt.
#pragma once

#include <QFile>
#include <QStringList>
#include <vector>

#include "files/scenario_file.hpp"

namespace ringside::test {

/// `settings` is "structure KEY=VALUE ...", and `threads` is "[setup >] thread | @listener script".
inline core::Scenario mix(const QString& settings, const QString& threads) {
  const auto list = [](QString script) { return "['" + script.replace(";", "', '") + "']\n"; };
  QStringList words = settings.split(' ', Qt::SkipEmptyParts);
  QString toml = "structure = '" + words.takeFirst() + "'\n";
  if (threads.contains('>')) toml += "setup = " + list(threads.section('>', 0, 0));
  for (const QString& part : threads.section('>', -1).split('|')) {
    const QString script = part.trimmed();
    toml += script.startsWith('@') ? "[[listener]]\nname = '" + script.section(' ', 0, 0).mid(1) +
                                         "'\nscript = " + list(script.section(' ', 1))
                                   : "[[thread]]\nscript = " + list(script);
  }
  core::Scenario made =
      core::parse_scenario(toml.toStdString(), (settings + " : " + threads).toStdString());
  for (const QString& word : words)
    made.set(word.section('=', 0, 0).toStdString(), word.section('=', 1).toStdString(), "");
  made.check();
  return made;
}

/// "a{b,c}" gives "ab" and "ac", and so on for each pair of braces.
inline QStringList expanded(const QString& text) {
  const qsizetype open = text.indexOf('{');
  const qsizetype close = text.indexOf('}');
  if (open < 0) return {text};
  QStringList all;
  for (const QString& choice : text.mid(open + 1, close - open - 1).split(','))
    all << expanded(text.left(open) + choice + text.mid(close + 1));
  return all;
}

/// Each combination of the values on each line of a file in this folder.
inline std::vector<core::Scenario> mixes_in(const char* name) {
  QFile file(QString(TESTS_DIR "/search/") + name);
  if (!file.open(QIODevice::ReadOnly)) throw std::runtime_error(file.errorString().toStdString());
  std::vector<core::Scenario> all;
  for (const QString& line : QString(file.readAll()).split('\n', Qt::SkipEmptyParts)) {
    if (line.startsWith('#')) continue;
    for (const QString& each : expanded(line)) {
      all.push_back(mix(each.section(':', 1, 1), each.section(':', 2)));
      all.back().title = each.section(':', 0, 0).trimmed().toStdString();
    }
  }
  return all;
}

}  // namespace ringside::test
