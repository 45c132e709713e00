/// Threads that do given things to a few variables and a lock: all that a search must handle.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <system_error>

#include "engine/observed/observed.hpp"
#include "engine/search/search.hpp"
#include "model/phrase.hpp"

namespace ringside::test {

class Toy final : public engine::Subject {
 public:
  enum class Does : std::uint8_t {
    load,
    store,
    add,
    exchange,
    cas,
    fence,
    read,
    write,
    // Those above are all that a litmus test has.
    cas_loop,
    weak_cas,
    wait_for_either,
    wait_for_both,
    wait_and_keep,
    sleep,
    exchange_locked,
    load_shared,
    add_while_throwing,
    load_and_peek,
    load_and_forget,
  };
  static constexpr std::size_t kinds = std::to_underlying(Does::load_and_forget) + 1;
  static constexpr std::size_t variables = 4;

  struct Instruction {
    Does does{};
    std::size_t variable = 0;
    std::size_t other = 0;
    int value = 0;
    int expected = 0;
    engine::Order order = engine::Order::seq_cst;
    engine::Order failure_order = engine::on_failure(order);
    /// It runs only if this earlier instruction of its thread came to this.
    std::optional<std::pair<std::size_t, int>> guard{};
  };
  using Program = std::vector<std::vector<Instruction>>;

  Toy(const Program& program, engine::MemoryModel model) : rules_{model} {
    for (std::size_t i = 0; i < variables; ++i) {
      atomics_.emplace_back(Label{"atomic", i});
      plain_.emplace_back(Label{"plain", i});
    }
    for (const auto& code : program) {
      threads_.push_back({engine::ThreadId{static_cast<int>(threads_.size()) + 3},
                          &runners_.emplace_back(*this, code)});
    }
  }

  [[nodiscard]] const engine::Rules& rules() const override { return rules_; }
  engine::Actor* setup() override { return nullptr; }
  const std::vector<Thread>& threads() override { return threads_; }
  engine::Verdict check_always() override { return {}; }
  engine::Verdict check_end() override {
    for (std::size_t i = 0; i < variables; ++i)
      last_values.at(i) = atomics_[i].peek() + plain_[i].read();
    return {};
  }
  engine::Violation deadlock(const std::vector<engine::ThreadReport>& /*reports*/) override {
    return {{"stuck"}, ""};
  }
  engine::Violation data_race(const engine::Race& /*race*/) override { return {{"race"}, ""}; }

  [[nodiscard]] int result_of(std::size_t thread, std::size_t instruction) const {
    return runners_[thread].results[instruction];
  }

  /// An atomic and the plain variable of the same number, added.
  std::array<int, variables> last_values{};

 private:
  using Variable = engine::Observed::Atomic<int>;

  struct Runner final : engine::Actor {
    Runner(Toy& owner, const std::vector<Instruction>& instructions)
        : toy(owner), code(instructions) {}
    Outcome work(const std::stop_token& /*stop*/) override {
      if (results.size() == code.size()) return Outcome::finished;
      const Instruction& next = code[results.size()];
      const bool runs = !next.guard || results[next.guard->first] == next.guard->second;
      results.push_back(runs ? toy.run(next) : 0);
      engine::observer().note(engine::Fact::of("ran", results.back()));
      return Outcome::progress;
    }
    void leave() override {}

    Toy& toy;
    const std::vector<Instruction>& code;
    std::vector<int> results;
  };

  int add_while_throwing(Variable& x, int value, engine::Order order) {
    try {
      const auto held = lock_.exclusive();
      throw std::error_code(value, std::generic_category());
    } catch (const std::error_code& caught) {
      const int before = x.fetch_add(1, order);
      return before + 10 * caught.value();
    }
  }

  int run(const Instruction& instruction) {
    Variable& x = atomics_[instruction.variable];
    const Variable& y = atomics_[instruction.other];
    const int value = instruction.value;
    int seen = instruction.expected;
    const engine::Order order = instruction.order;
    const engine::Order to_load = engine::on_failure(order);
    const auto either = [&] { return x.load(to_load) == value || y.load(to_load) == 2; };
    const auto both = [&] { return x.load(to_load) != value && y.load(to_load) != 1; };
    switch (instruction.does) {
      case Does::load: return x.load(to_load);
      case Does::store:
        return x.store(value, engine::releases(order) && order != engine::Order::acq_rel
                                  ? order
                                  : engine::Order::relaxed),
               0;
      case Does::add: return x.fetch_add(value, order);
      case Does::exchange: return x.exchange(value, order);
      case Does::cas:
        return x.compare_exchange_strong(seen, value, order, instruction.failure_order), seen;
      case Does::fence:
        return engine::observer().touch({.action = engine::Action::fence, .order = order}), 0;
      case Does::read: return plain_[instruction.variable].read();
      case Does::write: return plain_[instruction.variable].write() = value, 0;
      case Does::cas_loop:
        for (seen = x.load(to_load); !x.compare_exchange_weak(seen, seen + 1, order);) {
        }
        return seen;
      case Does::weak_cas:
        return x.compare_exchange_weak(seen, value, order) ? -1 : y.load(to_load);
      case Does::wait_for_either: return engine::Observed::wait_until({"either"}, either), 0;
      case Does::wait_for_both: return engine::Observed::wait_until({"both"}, both), 0;
      case Does::wait_and_keep:
        engine::Observed::wait_until({"change"}, [&] {
          if (order == engine::Order::acq_rel) engine::Observed::fence();
          return (seen = x.load(to_load)) != value;
        });
        return seen + 10 * y.load(to_load);
      case Does::sleep: return parking_.sleep({"either"}, either, Deadline(), {}) ? 1 : 0;
      case Does::exchange_locked: {
        const auto held = lock_.exclusive();
        return x.exchange(value, order);
      }
      case Does::load_shared: {
        const auto held = lock_.shared();
        return x.load(to_load);
      }
      case Does::add_while_throwing: return add_while_throwing(x, value, order);
      case Does::load_and_peek: seen = x.load(to_load); return seen + 10 * y.peek();
      case Does::load_and_forget: return std::ignore = x.load(to_load), 0;
    }
    return 0;
  }

  engine::Rules rules_;
  std::deque<Variable> atomics_;
  std::deque<engine::Observed::Plain<int>> plain_;
  engine::Observed::SharedLock lock_{{"lock"}};
  engine::Observed::Parking parking_;
  std::deque<Runner> runners_;
  std::vector<Thread> threads_;
};

}  // namespace ringside::test
