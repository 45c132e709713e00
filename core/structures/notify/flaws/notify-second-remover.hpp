inline constexpr Flaw flaw{"notify-second-remover",
                           "Remove returns at once if the listener is already off the list.",
                           "The second caller destroys it under its own callback.",
                           notify_violation("use-after-free"),
                           {"notify/dispatcher.hpp", "await_callback"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool await_callback(this auto& self, auto& listener, bool was_listed, auto owner) {
    if (self.lacks(flaw)) return self.Right::await_callback(listener, was_listed, owner);
    // "Someone else removed it", who may not have waited, or may be waiting still.
    return !was_listed || self.Right::await_callback(listener, was_listed, owner);
  }
};
