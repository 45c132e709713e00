inline constexpr Flaw flaw{"notify-push-unlocked",
                           "The event is pushed after the module lock is released.",
                           "Listeners hear the changes out of order.",
                           notify_violation("out-of-order"),
                           {"notify/queue.hpp", "change_and_leave"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  ChangeResult change_and_leave(this auto& self, auto& make_change) {
    if (self.lacks(flaw)) return self.Right::change_and_leave(make_change);
    const bool has_room = self.reserve() == PushResult::accepted;
    const auto event = has_room ? std::optional(make_change()) : std::nullopt;
    self.drop_module_lock();
    // Another thread can make the next change, and push it, before we push ours.
    if (event) self.enqueue(*event, self.room_reserved());
    self.poll();
    return has_room ? ChangeResult::made : ChangeResult::full;
  }
};
