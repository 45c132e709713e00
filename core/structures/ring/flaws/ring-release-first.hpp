inline constexpr Flaw flaw{"ring-release-first",
                           "A reader lowers its old count before it raises the new one.",
                           "Under the cas guard there is, for a moment, no barrier.",
                           ring_violation("raised-payload"),
                           {"ring/ring.hpp", "move_barrier"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void move_barrier(this auto& self, Offset from, Offset to) {
    if (self.lacks(flaw)) return self.Right::move_barrier(from, to);
    self.lower_count(from);
    // Here this reader is counted nowhere.
    self.raise_count(to);
  }
};
