/// What the threads of a notify scenario share, as the search must see it.
#pragma once

#include <variant>

#include "engine/digest.hpp"
#include "scenario/notify/notify_picture.hpp"

namespace ringside::scenario {

class NumberedListener : public Listener<Announcement> {
 public:
  explicit NumberedListener(std::size_t index) : place{"listener", index} {}
  const Label place;
};

/// What a listener remembers.
struct Heard {
  std::uint64_t count = 0;
  std::uint64_t last_serial = 0;
  std::uint64_t last_state = 0;
};

template <class State>
concept QueueState = requires(State state) { state.wake_outstanding; };

}  // namespace ringside::scenario

namespace ringside::engine {

template <>
struct Digester<Listener<scenario::Announcement>*> {
  static std::uint64_t of(const Listener<scenario::Announcement>* listener) {
    if (listener == nullptr) return 0;
    return static_cast<const scenario::NumberedListener*>(listener)->place.index + 1;
  }
};

template <>
struct Digester<scenario::Heard> {
  static std::uint64_t of(const scenario::Heard& heard) {
    return digest(heard.count, heard.last_serial, heard.last_state);
  }
};

template <scenario::QueueState State>
struct Digester<State> {
  static std::uint64_t of(const State& state) {
    // By position, so that a new field cannot be forgotten.
    const auto& [fifo, reserved, totals, owner, holder, wake_outstanding, anyone_waiting,
                 unfinished, spare, listeners, sole_listener, list_version, removals] = state;
    const bool has_wrong_copy =
        spare && spare->list_version == list_version && spare->listeners != listeners;
    std::uint64_t sum =
        digest(reserved, totals.pushed, totals.delivered, owner, holder, wake_outstanding,
               anyone_waiting, unfinished, removals, has_wrong_copy, fifo.taken(), sole_listener);
    fifo.for_each(fifo.size(), [&sum](const auto& item) {
      const scenario::Announcement* event = std::get_if<0>(&item);
      sum = event == nullptr ? digest(sum) : digest(sum, event->state, event->serial);
    });
    for (const auto& listener : listeners) sum = digest(sum, listener);
    return sum;
  }
};

}  // namespace ringside::engine
