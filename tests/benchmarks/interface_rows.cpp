/// The program as people use it. The window is drawn offscreen at 1920 by 1080, unless
/// QT_QPA_PLATFORM says otherwise.

#include <QApplication>
#include <QProcess>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QTimer>
#include <print>

#include "files/catalog.hpp"
#include "files/scenario_file.hpp"
#include "structures/registry.hpp"
#include "tests/benchmarks/bench.hpp"
#include "ui/modes/live_mode.hpp"
#include "ui/modes/step_mode.hpp"
#include "ui/panels/message_list.hpp"
#include "ui/shell/main_window.hpp"

namespace ringside::bench {

namespace {

using namespace std::chrono_literals;

/// Adds up the time that the interface's thread spends on events.
class TimedApplication final : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (depth_ > 0) return QApplication::notify(receiver, event);
    bool handled = false;
    ++depth_;
    busy_ms += 1e3 * seconds_taken([&] { handled = QApplication::notify(receiver, event); });
    --depth_;
    return handled;
  }

  double busy_ms = 0;

 private:
  int depth_ = 0;
};

struct Bench {
  Bench(TimedApplication& running, const core::Scenario& opened)
      : application(running), window(settings, opened) {
    window.resize(1920, 1080);
    window.show();
  }

  static void wait(std::chrono::milliseconds time) {
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
  }
  [[nodiscard]] ui::LiveMode& live() const { return dynamic_cast<ui::LiveMode&>(window.mode()); }
  /// Until it is on the screen.
  double ms_for(const QString& button) {
    const auto buttons = window.mode().controls()->findChildren<QPushButton*>();
    return 1e3 * seconds_taken([&] {
             (*std::ranges::find(buttons, button, &QPushButton::text))->click();
             QCoreApplication::processEvents();
           });
  }

  double frame_p99_ms(int speed) {
    live().speed().setValue(speed);
    wait(1s);
    std::vector<double> frames;
    application.busy_ms = 0;
    const QObject scope;
    QObject::connect(&live(), &ui::Mode::progressed, &scope,
                     [&] { frames.push_back(std::exchange(application.busy_ms, 0)); });
    wait(4s);
    std::ranges::sort(frames);
    return frames.at(frames.size() * 99 / 100);
  }

  TimedApplication& application;
  QTemporaryDir folder;
  QSettings settings{folder.filePath("settings.ini"), QSettings::IniFormat};
  ui::MainWindow window;
};

// Not getrusage(), whose peak is inherited from the parent.
double peak_megabytes() {
  QFile status("/proc/self/status");
  if (!status.open(QIODevice::ReadOnly)) throw std::runtime_error("cannot read /proc/self/status");
  return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}

double first_frame(Bench& bench) {
  while (!bench.live().frame()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QCoreApplication::processEvents();
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return now.count() - qEnvironmentVariable("LAUNCHED_AT").toDouble();
}

double memory_with_each_scenario(Bench& bench) {
  for (const core::Structure& structure : core::structures()) {
    bench.window.open(QString::fromStdString(std::string(structure.name)));
    Bench::wait(1500ms);
  }
  return peak_megabytes();
}

double memory_growth(Bench& bench) {
  bench.live().speed().setValue(ui::fastest_speed);
  Bench::wait(5s);
  const double before = peak_megabytes();
  Bench::wait(15s);
  return peak_megabytes() - before;
}

double paused_cpu_percent(Bench& bench) {
  Bench::wait(500ms);
  bench.ms_for("Pause");
  Bench::wait(500ms);
  const std::clock_t before = std::clock();
  Bench::wait(2s);
  return 100.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / 2;
}

double closing_seconds(Bench& bench) {
  bench.live().speed().setValue(ui::fastest_speed);
  Bench::wait(1s);
  return seconds_taken([&] { delete bench.window.takeCentralWidget(); });
}

double slowest_in_a_long_run(Bench& bench, const QString& button) {
  QString writes;
  QString reads;
  for (int i = 0; i < 1200; ++i) {
    writes += "'write 20',";
    reads += "'read',";
  }
  bench.window.document().open(core::parse_scenario(
      QString("structure='ring'\n[[thread]]\nscript=[%1]\n[[thread]]\nscript=['attach oldest',%2]")
          .arg(writes, reads)
          .toStdString(),
      "long"));
  core::StepRun run(bench.window.document().scenario());
  while (run.position() < 10'000 && !run.is_over()) run.step_at_random();
  if (run.is_over()) throw core::WrongResult("the run is too short");
  bench.window.document().open(run.saved());
  Bench::wait(200ms);
  double slowest = 0;
  for (int i = 0; i < 30; ++i) slowest = std::max(slowest, bench.ms_for(button));
  return slowest;
}

double open_large_file(Bench& bench) {
  return seconds_taken([&] {
    bench.window.open(qEnvironmentVariable("RING_FILE"));
    while (!bench.window.mode().frame())
      QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
  });
}

double scroll_large_file(Bench& bench) {
  open_large_file(bench);
  QScrollBar& bar = *bench.window.findChild<ui::MessageList*>()->verticalScrollBar();
  double slowest = 0;
  for (int percent = 0; percent < 100; ++percent) {
    slowest = std::max(slowest, 1e3 * seconds_taken([&] {
                                  bar.setValue(bar.maximum() / 100 * percent);
                                  QCoreApplication::processEvents();
                                }));
  }
  return slowest;
}

struct Probe {
  std::string name;
  std::vector<std::string> scenario;  ///< A name, and then overrides.
  double budget;
  std::string unit;
  std::function<double(Bench&)> measure;
};

std::vector<Probe> probes() {
  const auto frames_at = [](int speed) {
    return [speed](Bench& bench) { return bench.frame_p99_ms(speed); };
  };
  const auto long_run = [](const char* button) {
    return [button](Bench& bench) { return slowest_in_a_long_run(bench, button); };
  };
  const std::vector<std::string> crowd{"window", "setters=24", "getters=24", "movers=16"};
  return {
      {"ui-first-frame", {"ring"}, 0.5, "s", first_frame},
      {"ui-memory", {"ring"}, 150, "MB", memory_with_each_scenario},
      {"ui-memory-growth", {"window"}, 5, "MB in 15 s", memory_growth},
      {"ui-frame-ring", {"ring", "capacity=2048"}, 16, "ms, p99", frames_at(20)},
      {"ui-frame-ring-largest",
       {"ring", "capacity=64MiB", "readers=255"},
       16,
       "ms, p99",
       frames_at(12)},
      {"ui-frame-window-largest", {"window", "common_size=65536"}, 16, "ms, p99", frames_at(28)},
      {"ui-frame-notify-largest",
       {"notify", "producers=64", "listeners=64", "capacity=1000000"},
       16,
       "ms, p99",
       frames_at(20)},
      {"ui-frame-64-busy", crowd, 50, "ms, p99", frames_at(ui::fastest_speed)},
      {"ui-close-64-busy", crowd, 1, "s", closing_seconds},
      {"ui-paused-cpu", {"ring", "readers=64"}, 1, "% of a core", paused_cpu_percent},
      {"ui-step-at-10000", {"ring"}, 50, "ms, worst", long_run("Next")},
      {"ui-rewind-at-10000", {"ring"}, 50, "ms, worst", long_run("Back")},
      {"file-first-picture", {"ring"}, 2, "s", open_large_file},
      {"file-scroll", {"ring"}, 16, "ms, worst", scroll_large_file}};
}

double run_probe(const std::string& name) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("QT_QPA_PLATFORM", environment.value("QT_QPA_PLATFORM", "offscreen"));
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  environment.insert("LAUNCHED_AT", QString::number(now.count(), 'f', 6));
  if (name.starts_with("file-"))
    environment.insert("RING_FILE", QString::fromStdString(large_ring_file()));
  QProcess process;
  process.setProcessEnvironment(environment);
  process.start("/proc/self/exe", {"--probe", QString::fromStdString(name)});
  process.waitForFinished(-1);
  bool is_number = false;
  const double figure = process.readAllStandardOutput().toDouble(&is_number);
  if (!is_number)
    throw std::runtime_error(name + " failed: " + process.readAllStandardError().toStdString());
  return figure;
}

}  // namespace

void add_interface_rows(Rows& rows) {
  for (const Probe& probe : probes()) {
    rows.push_back({probe.name, [probe] {
                      return against_budget(run_probe(probe.name), probe.budget, probe.unit);
                    }});
  }
}

int probe_interface(const std::string& name, int argc, char** argv) {
  TimedApplication application(argc, argv);
  for (const Probe& probe : probes()) {
    if (probe.name != name) continue;
    Bench bench(application,
                core::load_scenario(probe.scenario.front(),
                                    {probe.scenario.begin() + 1, probe.scenario.end()}));
    std::print("{}", probe.measure(bench));
  }
  return 0;
}

}  // namespace ringside::bench
