/// The memory model must allow exactly what herd7 does.

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "tests/search/toy.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class Litmus {
 public:
  explicit Litmus(const QJsonObject& json) {
    for (const QJsonValue thread : json["threads"].toArray()) {
      program_.emplace_back();
      for (const QJsonValue operation : thread.toArray()) add(operation.toObject());
    }
  }

  /// Only "race" if there is one.
  [[nodiscard]] QStringList outcomes(engine::MemoryModel model) const {
    std::set<QString> all;
    const auto collect = [&](const engine::Execution& run, const engine::ScheduleSource&) {
      if (run.race()) all = {"race"};
      if (run.is_over() && !run.race()) all.insert(outcome_of(static_cast<Toy&>(run.subject())));
      return !run.race();
    };
    engine::search([&] { return std::make_unique<Toy>(program_, model); }, {.on_run = collect});
    return {all.begin(), all.end()};
  }

 private:
  static engine::Order order_named(const QJsonValue& name) {
    const auto all = engine::orders_for(engine::Action::fence);
    const auto found = std::ranges::find(all, name.toString().toStdString(),
                                         [](engine::Order each) { return engine::name_of(each); });
    return found == all.end() ? engine::Order::relaxed : *found;
  }

  void add(const QJsonObject& operation) {
    static const QStringList kinds{"load", "store", "fetch_add", "exchange",
                                   "cas",  "fence", "read",      "write"};
    Toy::Instruction instruction{
        .does = static_cast<Toy::Does>(kinds.indexOf(operation["op"].toString())),
        .value = operation["value"].toInt(),
        .expected = operation["expected"].toInt(),
        .order = order_named(operation["order"]),
        .failure_order = order_named(operation["failure_order"])};
    if (operation.contains("var"))
      instruction.variable =
          variables_.try_emplace(operation["var"].toString(), variables_.size()).first->second;
    if (const QJsonArray guard = operation["if"].toArray(); !guard.isEmpty())
      instruction.guard = {registers_.at(guard[0].toString()).second, guard[1].toInt()};
    if (operation.contains("to"))
      registers_[operation["to"].toString()] = {program_.size() - 1, program_.back().size()};
    program_.back().push_back(instruction);
  }

  [[nodiscard]] QString outcome_of(const Toy& toy) const {
    QStringList parts;
    for (const auto& [name, place] : registers_)
      parts << QString("%1=%2").arg(name).arg(toy.result_of(place.first, place.second));
    for (const auto& [name, index] : variables_)
      parts << QString("%1=%2").arg(name).arg(toy.last_values.at(index));
    return parts.join(' ');
  }

  Toy::Program program_;
  std::map<QString, std::size_t> variables_;
  std::map<QString, std::pair<std::size_t, std::size_t>> registers_;  // a thread and an instruction
};

class LitmusTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_has_exactly_its_outcomes() {
    QFile file(TESTS_DIR "/search/litmus/tests.jsonl");
    QVERIFY(file.open(QIODevice::ReadOnly));
    QStringList wrong;
    int count = 0;
    for (; !file.atEnd(); ++count) {
      const QJsonObject json = QJsonDocument::fromJson(file.readLine()).object();
      const Litmus test(json);
      const auto listed = [&](const char* key) {
        QStringList outcomes =
            json["race"].toBool() ? QStringList{"race"} : json[key].toVariant().toStringList();
        outcomes.sort();
        return outcomes;
      };
      if (test.outcomes(engine::MemoryModel::cpp) != listed("outcomes"))
        wrong << json["name"].toString();
      if (!json["race"].toBool() && test.outcomes(engine::MemoryModel::sc) != listed("sc_outcomes"))
        wrong << json["name"].toString() + " (sc)";
    }
    QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join(", ")));
    QCOMPARE(count, 622);
  }
};

const bool litmus_test = enrol<LitmusTest>("litmus_test");

}  // namespace ringside::test

#include "litmus_test.moc"
