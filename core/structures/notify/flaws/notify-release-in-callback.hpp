inline constexpr Flaw flaw{"notify-release-in-callback",
                           "The hold and ownership are one field.",
                           "A callback calls release, and two callbacks overlap.",
                           notify_violation("overlap"),
                           {"notify/dispatcher.hpp", "end_hold"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool end_hold(this auto& self, auto& state) {
    if (self.lacks(flaw)) return self.Right::end_hold(state);
    // With one field for both, an owner looks just like a thread that has the hold.
    if (state.owner != self.this_thread()) return self.Right::end_hold(state);
    state.owner = {};
    return true;
  }
};
