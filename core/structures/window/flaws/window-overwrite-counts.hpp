inline constexpr Flaw flaw{"window-overwrite-counts",
                           "Every overwrite raises the count.",
                           "The mover waits for ever, even with one thread.",
                           engine::deadlock_kind,
                           {"window/entry_states.hpp", "unlock_in_use"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void unlock_in_use(this auto& self, auto& entry, bool first_value) {
    if (self.lacks(flaw) || first_value) return self.Right::unlock_in_use(entry, first_value);
    // One reference for each value, but a mover only ever gives up one.
    entry.word.fetch_add(entry_word::one - entry_word::locked, std::memory_order_seq_cst);
  }

  void count_window(this auto& self, auto& entry, bool appended) {
    if (self.lacks(flaw) || !appended) return self.Right::count_window(entry, appended);
    // The same in scheme 1, where there is nothing to unlock.
    entry.word.fetch_add(entry_word::one, std::memory_order_seq_cst);
  }
};
