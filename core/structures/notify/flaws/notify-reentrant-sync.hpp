inline constexpr Flaw flaw{"notify-reentrant-sync",
                           "Sync does not notice that its caller is the owner.",
                           "A callback waits for itself.",
                           engine::deadlock_kind,
                           {"notify/dispatcher.hpp", "is_reentry"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool is_reentry(this auto& self, const auto& state) {
    if (self.lacks(flaw)) return self.Right::is_reentry(state);
    // An owner that calls sync will wait for the owner to finish.
    return state.holder == self.this_thread();
  }
};
