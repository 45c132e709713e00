#pragma once

#include <format>
#include <optional>

#include "engine/observed/observed.hpp"
#include "model/world.hpp"
#include "structures/counter/counter_picture.hpp"

namespace ringside::core {

inline constexpr engine::ViolationKind lost_update_kind{"lost-update"};
inline constexpr Phrase counter_phrases[]{{"write-over", "writes {0} over the {1} that is there"},
                                          {"incremented", "adds 1 to {0}"}};
using CounterFacts = Facts<counter_phrases>;

class CounterWorld;

class CounterPlayer final : public Player {
 public:
  CounterPlayer(CounterWorld& world, const Part& part) : Player(part, 0), world_(world) {}
  void leave() override {}

  std::uint64_t counts = 0;
  std::optional<std::uint64_t> seen;

 private:
  Outcome play(const std::stop_token& stop) override {
    activity_ = "add";
    perform({}, stop);
    return Outcome::progress;
  }
  void perform(const Operation& operation, const std::stop_token& stop) override;

  CounterWorld& world_;
};

class CounterWorld final : public WorldOf<CounterWorld, CounterPlayer> {
 public:
  explicit CounterWorld(const Scenario& scenario)
      : counter_(*this, scenario.choice<Method>("method")) {
    add_caretaker();
  }

  void increment() { counter_.increment(); }

  Verdict check_at_rest(Depth /*depth*/) override {
    if (counter_.peek() == total()) return {};
    return engine::Violation{
        lost_update_kind,
        std::format("{} increments have finished, but the count is {}", total(), counter_.peek()),
        Label{"the count"}};
  }

  std::vector<Counter> counters() override {
    return {{"increments", total()},
            {"count", counter_.peek()},
            {"lost", total() - std::min(total(), counter_.peek())}};
  }
  std::vector<Gauge> gauges() override {
    const auto reading = players_who([](const auto& each) { return each.seen.has_value(); });
    return {{"threads", static_cast<double>(reading.size())}};
  }
  std::shared_ptr<const Picture> picture(const Viewport& /*viewport*/) override {
    auto picture = std::make_shared<CounterPicture>();
    picture->method = counter_.method();
    picture->count = counter_.peek();
    picture->finished = total();
    for (const auto& each : players_) {
      if (const auto seen = each->seen) picture->seen[each->id()] = *seen;
    }
    return picture;
  }

 private:
  class Watched : public SharedCounter<engine::Observed> {
   public:
    Watched(CounterWorld& world, Method chosen) : SharedCounter(chosen), world_(world) {}
    std::uint64_t read() { return world_.player().seen.emplace(SharedCounter::read()); }
    [[nodiscard]] std::uint64_t peek() const { return count_.peek(); }
    [[nodiscard]] Method method() const { return method_; }

   private:
    CounterWorld& world_;
  };

  Watched counter_;
};

inline void CounterPlayer::perform(const Operation& /*operation*/,
                                   const std::stop_token& /*stop*/) {
  world_.increment();
  ++counts;
  CounterFacts::note("incremented", seen.value_or(0));
  seen.reset();
}

}  // namespace ringside::core
