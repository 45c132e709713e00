#include "structures/notify/notify_world.hpp"

#include <format>

#include "model/bad_input.hpp"

namespace ringside::core {

std::vector<std::string> registered_listeners(const Scenario& scenario) {
  std::vector<std::string> names = names_of(scenario.listeners, &ListenerSpec::name);
  for (int n = 1; std::ssize(names) < scenario.value("listeners"); ++n) {
    const std::string name = std::format("listener-{}", n);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<const Operation*> all_operations(const Scenario& scenario) {
  std::vector<const Operation*> operations;
  const auto add = [&operations](const Script& script) {
    for (const Operation& operation : script) operations.push_back(&operation);
  };
  add(scenario.setup);
  for (const ThreadGroup& group : scenario.threads) add(group.script);
  for (const ListenerSpec& listener : scenario.listeners) add(listener.script);
  return operations;
}

ThreadId home_thread(const Scenario& scenario) {
  std::int64_t id = number(engine::setup_thread);
  for (const ThreadGroup& group : scenario.threads) {
    id += group.count;
    if (std::ranges::any_of(group.script,
                            [](const auto& each) { return each.is(NotifyVerb::serve); })) {
      return ThreadId{static_cast<int>(id)};
    }
  }
  return {};
}

}  // namespace ringside::core
