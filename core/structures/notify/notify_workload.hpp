/// The notify queue's timed workload.
#pragma once

#include <ringside/notify/types.hpp>

#include "model/trial.hpp"

namespace ringside::core {

struct Tick {
  std::uint64_t producer;
  std::uint64_t index;
};

/// Checks that it hears each producer's events once and in order. It takes no lock, so it also
/// relies on callbacks not overlapping.
class alignas(cache_line) Audience final : public Listener<Tick> {
 public:
  explicit Audience(std::size_t producers) : next_(producers + 2 * padding) {}

  void on_event(const Tick& tick) override {
    in_order_ = next_[padding + tick.producer]++ == tick.index && in_order_;
    ++heard_;
  }

  void require(std::uint64_t events) const {
    if (!in_order_ || heard_ != events)
      throw WrongResult("a listener did not hear each event once and in order");
  }

 private:
  static constexpr std::size_t padding = cache_line / sizeof(std::uint64_t);

  std::vector<std::uint64_t> next_;
  std::uint64_t heard_ = 0;
  bool in_order_ = true;
};

/// Producers that each call `announce(Tick)`, which is false if there was no room.
/// An operation is one event.
[[nodiscard]] std::vector<Runner> producers_of(std::size_t count, auto announce,
                                               const std::function<void()>& at_end = {}) {
  std::vector<Runner> runners;
  runners.reserve(count);
  for (std::uint64_t producer = 0; producer < count; ++producer) {
    runners.emplace_back([=](Lap& lap) {
      lap.repeat([&](std::uint64_t index) { return announce(Tick{producer, index}); }, Idling{});
      if (at_end) at_end();
    });
  }
  return runners;
}

}  // namespace ringside::core
