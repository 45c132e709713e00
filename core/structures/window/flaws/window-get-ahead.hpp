inline constexpr Flaw flaw{"window-get-ahead",
                           "Get bounds ids by start, and not by last_start.",
                           "In scheme 2 it returns the value of the id one lap earlier.",
                           window_violation("wrong-id"),
                           {"window/scheme2.hpp", "in_range"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool may_get(this auto& self, EntryId id) {
    if (self.lacks(flaw) || self.scheme != 2) return self.Right::may_get(id);
    // The slots from last_start to start still hold the ids of a lap ago.
    const EntryId lowest = self.start();
    return id >= lowest && id - lowest < self.sizes_.special;
  }
};
