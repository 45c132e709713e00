/// What waits in a queue: an event or a task.
///
/// Items are moved under the queue's lock, where none of the user's code may run. So an event whose
/// move is more than a copy of its bytes is built outside the lock, and only a pointer to it moves.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>

namespace ringside::detail {

template <class Event>
inline constexpr bool is_plain_data =
    std::is_trivially_copyable_v<Event> && std::is_trivially_move_constructible_v<Event>;

/// Unlike with std::move_only_function, what the callable owns may throw as it is destroyed.
class Task {
 public:
  virtual ~Task() noexcept(false) = default;
  virtual void run() = 0;
};

template <class Callable>
class TaskOf final : public Task {
 public:
  template <class From>
  TaskOf(std::in_place_t /*unused*/, From&& from) : callable_(std::forward<From>(from)) {}
  void run() override { std::invoke(callable_); }

 private:
  Callable callable_;
};

template <class Event>
using StoredEvent = std::conditional_t<is_plain_data<Event>, Event, std::unique_ptr<Event>>;

template <class Event>
using Item = std::variant<StoredEvent<Event>, std::unique_ptr<Task>>;

/// `make` returns the event, which is then never moved by a constructor of the user's.
template <class Event, class Make>
[[nodiscard]] StoredEvent<Event> store_event(Make& make) {
  const auto made = [&]() -> Event { return make(); };
  if constexpr (is_plain_data<Event>) {
    return made();
  } else {
    return std::unique_ptr<Event>(new Event(made()));  // NOLINT(modernize-make-unique)
  }
}

template <class Event>
[[nodiscard]] const Event& event_in(const Item<Event>& item) {
  if constexpr (is_plain_data<Event>) {
    return *std::get_if<0>(&item);
  } else {
    return **std::get_if<0>(&item);
  }
}

template <class Event>
[[nodiscard]] bool is_task(const Item<Event>& item) {
  return item.index() == 1;
}

/// Runs the user's destructor, if the item has one and it has not run. That may throw.
template <class Event>
void dispose(Item<Event>& item) {
  if (is_task<Event>(item)) {
    delete std::get_if<1>(&item)->release();
  } else if constexpr (!is_plain_data<Event>) {
    delete std::get_if<0>(&item)->release();
  }
}

}  // namespace ringside::detail
