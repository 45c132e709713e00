#include "scenario/scenario.hpp"
#include "scenario/window/window_structure.hpp"
#include "scenario/window/window_workload.hpp"

namespace ringside::scenario {

namespace {

template <class Table>
Workload workload_on(const WindowLoad& load) {
  return [load](std::chrono::nanoseconds duration) {
    Table table(load);
    return time_window(table, load, duration);
  };
}

}  // namespace

Workload window_workload(const Scenario& scenario, Contender contender) {
  const auto size = [&](const char* name) {
    return static_cast<std::size_t>(scenario.value(name));
  };
  const WindowLoad load{{size("common_size"), size("special_size")},
                        size("setters"),
                        size("getters"),
                        size("movers")};
  if (contender == Contender::mutex) return workload_on<LockedTable<std::mutex>>(load);
  if (scenario.text("scheme") == "1") return workload_on<WindowTable<WindowScheme1>>(load);
  if (scenario.text("scheme") == "2") return workload_on<WindowTable<WindowScheme2>>(load);
  return workload_on<WindowTable<WindowScheme3>>(load);
}

}  // namespace ringside::scenario
