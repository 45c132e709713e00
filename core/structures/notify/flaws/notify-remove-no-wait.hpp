inline constexpr Flaw flaw{"notify-remove-no-wait",
                           "Remove returns while the callback runs.",
                           "The listener is destroyed under its own callback.",
                           notify_violation("use-after-free"),
                           {"notify/dispatcher.hpp", "await_callback"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool await_callback(this auto& self, auto& listener, bool was_listed, auto owner) {
    if (self.lacks(flaw)) return self.Right::await_callback(listener, was_listed, owner);
    // The listener is off the list, but its callback may be running.
    return true;
  }
};
