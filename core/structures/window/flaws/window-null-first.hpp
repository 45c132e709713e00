inline constexpr Flaw flaw{"window-null-first",
                           "The mover stores NULL before it raises start.",
                           "In scheme 3 a set lands in an id that has slid out.",
                           window_violation("set-after-slide"),
                           {"window/scheme3.hpp", "leave_behind"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void leave_behind(this auto& self, auto& entry, EntryId id) {
    if (self.lacks(flaw)) return self.Right::leave_behind(entry, id);
    self.unlock_empty(entry);
    // Here the entry is free, and its id is still in range.
    self.raise_start(id + 1);
  }
};
