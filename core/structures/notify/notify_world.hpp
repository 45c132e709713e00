#pragma once

#include <deque>
#include <format>
#include <memory>

#include "model/bad_input.hpp"
#include "structures/notify/notify_player.hpp"

namespace ringside::core {

/// The declared listeners, then enough unnamed ones to make up the parameter.
[[nodiscard]] inline std::vector<std::string> registered_listeners(const Scenario& scenario) {
  std::vector<std::string> names = names_of(scenario.listeners, &ListenerSpec::name);
  for (int n = 1; std::ssize(names) < scenario.value("listeners"); ++n) {
    const std::string name = std::format("listener-{}", n);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// Every operation of the setup, the threads and the listeners.
[[nodiscard]] inline std::vector<const Operation*> all_operations(const Scenario& scenario) {
  std::vector<const Operation*> operations;
  const auto add = [&operations](const Script& script) {
    for (const Operation& operation : script) operations.push_back(&operation);
  };
  add(scenario.setup);
  for (const ThreadGroup& group : scenario.threads) add(group.script);
  for (const ListenerSpec& listener : scenario.listeners) add(listener.script);
  return operations;
}

/// The thread whose script has `serve`, if one does.
[[nodiscard]] inline ThreadId home_thread(const Scenario& scenario) {
  std::int64_t id = number(engine::setup_thread);
  for (const ThreadGroup& group : scenario.threads) {
    id += group.count;
    if (group.uses(NotifyVerb::serve)) {
      return ThreadId{static_cast<int>(id)};
    }
  }
  return {};
}

template <class Sync>
class NotifyWorld final : public WorldOf<NotifyWorld<Sync>, NotifyPlayer<Sync, NotifyWorld<Sync>>> {
  using Checked = CheckedListener<Sync, NotifyWorld>;

 public:
  explicit NotifyWorld(const Scenario& scenario)
      : strategy(scenario.choice<Strategy>("strategy")),
        queue_(scenario.size("capacity"), scenario.size("batch"), home_of(scenario), scenario.flaw),
        wanted_(registered_listeners(scenario)) {
    this->add_caretaker();
    for (const ListenerSpec& spec : scenario.listeners) make_listener(spec.name, spec.script);
    for (const std::string& name : wanted_) queue_.add_listener(make_listener(name));
    for (const Operation* operation : all_operations(scenario)) {
      if (operation->is(NotifyVerb::add)) make_absent_listener(operation->name);
    }
    retune(scenario);
  }

  std::string retune(const Scenario& scenario) override {
    std::string errand;
    const std::vector<std::string> before = std::exchange(wanted_, registered_listeners(scenario));
    for (std::size_t i = wanted_.size(); i < before.size(); ++i)
      errand += "remove " + before[i] + ";";
    for (std::size_t i = before.size(); i < wanted_.size(); ++i) {
      make_absent_listener(wanted_[i]);
      errand += "add " + wanted_[i] + ";";
    }
    std::int64_t slow = scenario.value("slow_listeners");
    for (Checked& each : listeners_) each.slow = slow-- > 0;
    return errand;
  }

  Verdict check_at_rest(World::Depth /*depth*/) override {
    const auto& state = queue_.state();
    const typename Sync::ThreadId nobody{};
    const bool all_polled = std::ranges::none_of(
        this->players_, [](const auto& player) { return player->owes_a_poll; });
    if (!state.fifo.empty() && state.holder == nobody && all_polled) {
      return engine::Violation{
          notify_violation("stranded"),
          std::format(
              "every push was followed by a poll, but event {} is still in the FIFO{}",
              std::get<0>(state.fifo.front()).serial,
              state.owner == nobody ? "" : ", as a thread that has left is still the owner"),
          Label{"fifo"}};
    }
    if (state.owner != nobody) {
      return engine::Violation{notify_violation("owner-at-rest"),
                               "a thread has left the queue and is still its owner, so nothing "
                               "will be delivered again",
                               Label{"owner"}};
    }
    for (const Checked& each : listeners_) {
      if (Verdict verdict = each.check_heard_all(state.totals.delivered)) return verdict;
    }
    return {};
  }

  /// Delivers what was pushed and never polled, to the listeners that can still hear.
  Verdict close() override {
    closing = true;
    for (Checked& each : listeners_) {
      if (each.destroyed()) queue_.remove_listener(each, Removal::no_wait);
    }
    queue_.poll();
    return {};
  }

  std::vector<Counter> counters() override {
    std::uint64_t heard = 0;
    for (const Checked& each : listeners_) heard += each.heard();
    const NotifyTotals& totals = queue_.state().totals;
    return {{"pushed", totals.pushed}, {"delivered", heard}, {"refused", totals.refused}};
  }

  std::vector<Gauge> gauges() override {
    const NotifyTotals& totals = queue_.state().totals;
    return {{"not yet delivered", static_cast<double>(totals.pushed - totals.delivered)}};
  }

  std::shared_ptr<const Picture> picture(const Viewport& viewport) override {
    auto picture = std::make_shared<NotifyPicture>();
    queue_.draw(viewport, *picture);
    picture->strategy = strategy;
    picture->module_state = module_state.get();
    for (Checked& each : listeners_) {
      const auto view = each.view(queue_.state().has(&each));
      const bool of_interest = view.registered || view.called_by != ThreadId{} ||
                               std::ranges::count(wanted_, each.name) > 0;
      if (of_interest) picture->listeners.push_back(view);
    }
    return picture;
  }

  std::vector<ThreadId> blame(const engine::Access& wait) override {
    if constexpr (std::is_same_v<typename Sync::ThreadId, ThreadId>) {
      const auto& state = queue_.state();
      const ThreadId culprit = state.owner == ThreadId{} ? state.holder : state.owner;
      const bool is_ours =
          wait.is("callback") || (wait.is("wake") && wait.action == engine::Action::wait);
      if (culprit != ThreadId{} && is_ours) return {culprit};
    }
    return {};
  }

  CheckedQueue<Sync>& queue() { return queue_; }
  Checked& listener(const std::string& name) {
    return *std::ranges::find(listeners_, name, &Checked::name);
  }

  /// For the home thread. Returns false when there will be no more wakes.
  bool await_wake(const std::stop_token& stop) {
    for (;;) {
      const auto ticket = home_bed_.join();
      if (wake_.exchange(false, std::memory_order_seq_cst)) return true;
      if (!home_bed_.sleep(ticket, deadline_after(std::chrono::hours(1)), stop)) return false;
    }
  }

  const Strategy strategy;
  std::function<void()> on_heard;  ///< Runs in each callback.
  bool closing = false;            ///< Listeners' scripts no longer run.
  /// A lock of the listeners' own.
  alignas(cache_line) typename Sync::Mutex user_lock{{"user's lock"}};
  alignas(cache_line) engine::Ghost<std::uint64_t> module_state{{"module state"}};
  /// Who is in a callback.
  alignas(cache_line) engine::Ghost<ThreadId> caller{{"caller"}};

 private:
  Home<typename Sync::ThreadId> home_of(const Scenario& scenario) {
    if constexpr (std::is_same_v<typename Sync::ThreadId, ThreadId>) {
      const auto wake = [this] {
        wake_.store(true, std::memory_order_seq_cst);
        home_bed_.wake_all();
      };
      // With no time at all, a run does not depend on the clock.
      return {home_thread(scenario), wake, {}};
    } else {
      return {};
    }
  }

  Checked& make_listener(const std::string& name, const Script& script = {}) {
    if (std::ranges::contains(listeners_, name, &Checked::name)) return listener(name);
    return listeners_.emplace_back(*this, listeners_.size(), name, script);
  }

  void make_absent_listener(const std::string& name) {
    if (std::ranges::count(listeners_, name, &Checked::name) == 0)
      make_listener(name).may_be_absent();
  }

  typename Sync::template Atomic<bool> wake_{{"home's wake"}};
  Waiters<Sync> home_bed_{{"waiters", 2}};
  CheckedQueue<Sync> queue_;
  std::deque<Checked> listeners_;
  std::vector<std::string> wanted_;
};

}  // namespace ringside::core
