#include "files/catalog.hpp"
#include "model/bad_input.hpp"
#include "modes/measure/sweep.hpp"
#include "structures/notify/notify_workload.hpp"
#include "structures/ring/ring_workload.hpp"
#include "structures/window/window_workload.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;
using namespace std::chrono_literals;

class MeasureTest : public QObject {
  Q_OBJECT

  /// The conclusion of a sweep over two points whose trials reach these rates, by turns.
  static std::string conclusion_of(std::vector<std::uint64_t> first,
                                   std::vector<std::uint64_t> second) {
    Scenario base = load_scenario("ring");
    Structure scripted = *base.structure;
    scripted.measuring.workload = [&](const Scenario& point, Contender contender) -> Workload {
      auto& rates = point.value("readers") == 1 ? first : second;
      return [&rates, contender](std::chrono::nanoseconds) {
        if (contender == Contender::mutex) return Timing{1, 1'000'000};
        std::ranges::rotate(rates, rates.begin() + 1);
        return Timing{1, rates.back() * 1'000'000};
      };
    };
    base.structure = &scripted;
    Sweep sweep(base, {Axis::parse("readers=1,2")}, {.repeats = 3});
    while (!sweep.is_done()) sweep.advance();
    return sweep.conclusion();
  }

 private Q_SLOTS:
  void every_variant_and_its_baseline_runs_and_checks_out() {
    for (const Structure& structure : structures()) {
      Sweep sweep(load_scenario(std::string(structure.name)), usual_axes(structure),
                  {.repeats = 1, .trial = 5ms});
      while (!sweep.is_done()) sweep.advance();
      for (const Sweep::Point& point : sweep.points()) {
        QCOMPARE(point.timings.repeats.size(), 1U);
        QCOMPARE(sweep.baseline_of(point).repeats.size(), 1U);
      }
      QCOMPARE(sweep.trials(), sweep.points().size() + 3);
      QCOMPARE(std::ranges::count(to_csv({sweep}), '\n'), std::ssize(sweep.points()) + 1);
    }
  }

  void a_winner_is_named_only_if_its_repeats_all_beat_the_others() {
    QCOMPARE(conclusion_of({4, 5, 6}, {1, 2, 3}),
             "The best was readers=1: 5 million messages a second, 5 times a plain mutex.");
    QVERIFY(conclusion_of({2, 3, 5}, {4, 5, 6})
                .ends_with("its lead over readers=1 is within the noise."));
  }

  void a_workload_notices_a_wrong_result() {
    struct Forgetful : RingChannel {
      using RingChannel::RingChannel;
      bool write(Bytes payload) { return RingChannel::write(payload.first(payload.size() - 1)); }
    } channel({}, Guard::cas);
    QVERIFY_THROWS_EXCEPTION(WrongResult, while (true) std::ignore = time_ring(channel, {}, 5ms));
    struct Careless : LockedTable<std::mutex> {
      using LockedTable::LockedTable;
      bool set(std::uint64_t id, std::uint64_t value) { return LockedTable::set(id, value + 1); }
    } table(WindowLoad{});
    QVERIFY_THROWS_EXCEPTION(WrongResult, while (true) std::ignore = time_window(table, {}, 5ms));
    Audience audience(1);
    audience.on_event({0, 1});
    QVERIFY_THROWS_EXCEPTION(WrongResult, audience.require(1));
  }

  void a_bad_sweep_is_refused_before_it_runs() {
    for (const char* text : {"readers", "readers=", "readers=1,999", "raeders=1",
                             "capacity=4096,16", "flaw=none", "seed=1,2"}) {
      QVERIFY_THROWS_EXCEPTION(BadInput, Sweep(load_scenario("ring"), {Axis::parse(text)}, {}));
    }
    QVERIFY_THROWS_EXCEPTION(BadInput,
                             Sweep(load_scenario("ring-no-dirty", {"flaw=none"}), {}, {}));
  }

  /// Each workload throws if anything is lost, repeated or changed.
  void a_billion_operations_lose_nothing() {
    if (!is_soak()) QSKIP("./run soak runs this");
    std::uint64_t total = 0;
    for (const Structure& structure : structures()) {
      const Measuring& measuring = structure.measuring;
      for (const std::string& variant : structure.parameter(measuring.variant)->choices) {
        if (variant == "plain") continue;  // the counter that is meant to lose updates
        std::uint64_t operations = 0;
        for (int round = 0; operations < 80'000'000; ++round) {
          std::vector<std::string> settings = measuring.roomy;
          settings.push_back(std::string(measuring.variant) + "=" + variant);
          settings.push_back(std::string(structure.parameters.front().name) + "=" +
                             std::to_string(2 + round % 4));
          const Scenario loaded = load_scenario(std::string(structure.name), settings);
          operations +=
              measuring.workload(loaded, Contender::library)(std::chrono::milliseconds(500))
                  .operations;
        }
        qInfo() << structure.name.data() << variant.c_str() << operations;
        total += operations;
      }
    }
    qInfo() << "in all" << total;
    QVERIFY(total >= 1'000'000'000);
  }
};

const bool measure_test = enrol<MeasureTest>("measure_test");

}  // namespace ringside::test

#include "measure_test.moc"
