inline constexpr Flaw flaw{"window-unordered-publish",
                           "A mover stores last_start without waiting its turn.",
                           "In scheme 2 a slot is reused before it is cleaned.",
                           window_violation("slot-not-clean"),
                           {"window/scheme2.hpp", "await_turn"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void await_turn(this auto& self, EntryId from) {
    if (self.lacks(flaw)) return self.Right::await_turn(from);
    // An earlier mover may still be cleaning, and our store to last_start will vouch for it too.
  }
};
