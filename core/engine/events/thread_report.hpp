#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/events/observer.hpp"

namespace ringside::engine {

/// Where a stopped thread stands.
struct ThreadReport {
  enum class State : std::uint8_t {
    resting,  ///< Between operations.
    ready,    ///< It can take `next`.
    waiting,  ///< It cannot take `next` until another thread moves.
    asleep,   ///< The same, but it could time out.
    done,
  };

  ThreadId id{};
  State state = State::resting;
  std::optional<Access> next{};
  std::vector<ThreadId> lock_holders{};  ///< Of the lock that it waits for.
  std::vector<HeldLock> held{};
  std::uint64_t operations = 0;

  [[nodiscard]] bool blocked() const { return state == State::waiting || state == State::asleep; }

  /// For a thread about to take `access`, which `wait` may block.
  void stands_at(const Access& access, const Wait* wait) {
    next = access.predicted();
    state = State::ready;
    if (wait != nullptr && !wait->ready())
      state = access.action == Action::sleep ? State::asleep : State::waiting;
  }

  /// `threads` is a range of pointers to observers.
  void find_lock_holders(const auto& threads) {
    if (state != State::waiting || !next || !next->takes_lock()) return;
    for (const auto& thread : threads) {
      if (thread->holds(next->extent.address)) lock_holders.push_back(thread->id());
    }
  }
};

/// What an operation came to.
struct Note {
  ThreadId thread{};
  Fact result;
  std::int64_t time = 0;  ///< Orders the notes of different threads. On fibers it counts steps.
};

}  // namespace ringside::engine
