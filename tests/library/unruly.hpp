/// Users' code at its worst.
#pragma once

#include <pthread.h>

#include <functional>
#include <latch>
#include <memory>
#include <thread>
#include <utility>

namespace ringside::test {

/// A value that runs a test's code as it is moved, and as it is destroyed.
struct Unruly {
  struct Habits {
    std::function<void()> on_move = [] {};
    std::function<void(int)> on_end = [](int) {};
  };

  Unruly(int given, Habits& its) : number(std::make_unique<int>(given)), habits(its) {}
  // NOLINTNEXTLINE(bugprone-exception-escape,performance-noexcept-move-constructor)
  Unruly(Unruly&& from) noexcept(false) : habits(from.habits) {
    habits.on_move();
    number = std::move(from.number);
  }
  ~Unruly() noexcept(false) {  // NOLINT(bugprone-exception-escape)
    if (number) habits.on_end(*number);
  }

  std::unique_ptr<int> number;
  Habits& habits;
};

/// Unwinds the calling thread as pthread_cancel() does at a cancellation point.
inline void be_cancelled() {
  pthread_cancel(pthread_self());
  pthread_testcancel();
}

/// Runs each on a thread of its own, and waits for them all.
template <class... Jobs>
void on_threads(Jobs... jobs) {
  const std::array threads{std::jthread(jobs)...};
}

}  // namespace ringside::test
