#include "model/scenario.hpp"
#include "structures/window/window_structure.hpp"
#include "structures/window/window_workload.hpp"

namespace ringside::core {

Workload window_workload(const Scenario& scenario, Contender contender) {
  const auto size = [&](const char* name) {
    return static_cast<std::size_t>(scenario.value(name));
  };
  const WindowLoad load{{size("common_size"), size("special_size")},
                        size("setters"),
                        size("getters"),
                        size("movers")};
  return with_table(scenario.text("scheme"), contender == Contender::mutex,
                    [&]<class Table>(std::type_identity<Table>) -> Workload {
                      return [load](std::chrono::nanoseconds duration) {
                        Table table(load);
                        return time_window(table, load, duration);
                      };
                    });
}

}  // namespace ringside::core
