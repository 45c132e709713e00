/// What a notify queue's operations take and return.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>

namespace ringside {

/// Callbacks never overlap, so a listener needs no lock of its own.
template <class Event>
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_event(const Event& event) = 0;
};

/// How a thread that changes the module sees to it that listeners hear.
enum class Strategy : std::uint8_t {
  exit,  ///< Dispatch, or leave it to the thread that is dispatching.
  wait,  ///< Return only when the event has been delivered.
  gate,  ///< Change only when all earlier events have been: listeners hear the present state.
};

// `closed`: the queue's destructor has begun.
enum class PushResult : std::uint8_t { accepted, full, closed };
enum class ChangeResult : std::uint8_t {
  made,
  full,
  would_wait_for_itself,  ///< So it was not made.
  made_but_not_awaited,   ///< Whoever must deliver its event is waiting for this thread.
  closed,
};
enum class RemoveResult : std::uint8_t {
  removed,
  not_registered,
  refused_under_module_lock,
  /// It is off the list, but its callback is this thread's, or waits for this thread.
  still_running,
};
enum class Removal : std::uint8_t { wait, no_wait };

enum class DispatchResult : std::uint8_t {
  done,               ///< All that was pushed before the call has been delivered.
  left_to_another,    ///< There is an owner, a hold, or a home thread that is not this one.
  reentered,          ///< Called from a callback, or by the thread that has the hold.
  under_module_lock,  ///< Dispatch will run after the outermost unlock.
  in_a_circle,        ///< Whoever must deliver is waiting for this thread.
  closed,
};

namespace detail {

/// What a thread takes a queue's lock for. It is there for whoever observes the lock.
enum class To : std::uint8_t {
  tidy,
  announce,
  push,
  reserve,
  dispatch,
  see_progress,
  serve,
  leave,
  see_fifo,
  test_gate,
  see_owner,
  see_news,
  hold,
  release,
  add_listener,
  remove_listener,
  see_listener,
};

}  // namespace detail

struct NotifyOptions {
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  /// A push is refused while this many events wait.
  std::size_t capacity = unbounded;
  /// The most events that an owner takes before it lets another thread take over. It takes
  /// 1,024 at the very most.
  std::size_t batch_limit = unbounded;
  /// Gets what a listener throws. Without it, the first error is rethrown once dispatch has ended.
  std::function<void(std::exception_ptr)> on_error{};
};

/// Binds a queue to the one thread that may dispatch.
template <class ThreadId>
struct Home {
  ThreadId thread{};
  /// Must arrange that the home thread calls serve() soon. Any thread may call it.
  /// If it throws, its caller gets the error, and the next push, poll or sync calls it again.
  std::function<void()> wake{};
  /// How long one serve() may go on beginning new batches.
  std::chrono::steady_clock::duration time_slice = std::chrono::milliseconds(4);
};

struct NotifyTotals {
  std::uint64_t pushed;
  std::uint64_t refused;
  std::uint64_t delivered;  ///< Events, however many listeners heard each.
};

}  // namespace ringside
