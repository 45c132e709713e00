inline constexpr Flaw flaw{"notify-wait-is-not-realtime",
                           "Sync is trusted to be real-time, in place of the gate.",
                           "A listener hears of one state while the module is in the next.",
                           notify_violation("stale-state"),
                           {"notify/queue.hpp", "change_at_gate"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  ChangeResult change_at_gate(this auto& self, auto& make_change) {
    if (self.lacks(flaw)) return self.Right::change_at_gate(make_change);
    self.sync();
    // Nothing stops another thread's change between that sync and the end of our callbacks.
    const ChangeResult result = self.change_at_once(make_change);
    self.sync();
    return result;
  }
};
