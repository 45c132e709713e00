inline constexpr Flaw flaw{"window-both-miss",
                           "A set stores USE with release, and not seq_cst.",
                           "Two threads each set an id and get the other's, and both gets miss.",
                           window_violation("no-one-order"),
                           {"window/entry_states.hpp", "unlock_in_use"},
                           Needs::a_stale_load};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void unlock_in_use(this auto& self, auto& entry, bool first_value) {
    if (self.lacks(flaw) || !first_value) return self.Right::unlock_in_use(entry, first_value);
    // This carries the value, but does not keep ahead of what our caller loads next.
    entry.word.store(entry_word::one | entry_word::use, std::memory_order_release);
  }
};
