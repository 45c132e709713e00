/// What the threads of a notify scenario share, as the search must see it.
#pragma once

#include <ringside/notify/state.hpp>
#include <variant>

#include "engine/events/digest.hpp"
#include "structures/notify/notify_picture.hpp"

namespace ringside::core {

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

}  // namespace ringside::core

namespace ringside::engine {

template <>
struct Digester<Listener<core::Announcement>*> {
  static std::uint64_t of(const Listener<core::Announcement>* listener) {
    if (listener == nullptr) return 0;
    return static_cast<const core::NumberedListener*>(listener)->place.index + 1;
  }
};

template <>
struct Digester<core::Heard> {
  static std::uint64_t of(const core::Heard& heard) {
    const auto& [count, last_serial, last_state] = heard;
    return digest(count, last_serial, last_state);
  }
};

template <class Id>
struct Digester<detail::QueueState<core::Announcement, Id>> {
  static std::uint64_t of(const detail::QueueState<core::Announcement, Id>& state) {
    const auto& [fifo, reserved, totals, owner, holder, wake_outstanding, anyone_waiting,
                 unfinished, spare, listeners, list_version, removals] = state;
    const bool has_wrong_copy =
        spare && spare->list_version == list_version && spare->listeners != listeners;
    std::uint64_t sum =
        digest(reserved, totals.pushed, totals.delivered, owner, holder, wake_outstanding,
               anyone_waiting, unfinished, removals, has_wrong_copy, fifo.taken());
    fifo.for_each(fifo.size(), [&sum](const auto& item) {
      const core::Announcement* event = std::get_if<0>(&item);
      sum = event == nullptr ? digest(sum) : digest(sum, event->state, event->serial);
    });
    for (const auto& listener : listeners) sum = digest(sum, listener);
    return sum;
  }
};

}  // namespace ringside::engine
