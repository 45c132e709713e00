inline constexpr Flaw flaw{"window-stays-locked",
                           "A refused overwrite returns without restoring the state.",
                           "In schemes 2 and 3 the entry is LOCKED for ever.",
                           window_violation("left-locked"),
                           {"window/entry_states.hpp", "refuse"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  SetResult refuse(this auto& self, auto& entry) {
    if (self.lacks(flaw)) return self.Right::refuse(entry);
    // An early return, with the entry still LOCKED.
    return SetResult::refused;
  }
};
