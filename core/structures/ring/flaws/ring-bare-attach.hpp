inline constexpr Flaw flaw{"ring-bare-attach",
                           "Attach reads the head and raises that byte, with no flags.",
                           "Under the cas guard it raises a byte that has become payload.",
                           ring_violation("recycled-under-reader"),
                           {"ring/ring.hpp", "freeze_head"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  Offset freeze_head(this auto& self) {
    if (self.lacks(flaw)) return self.Right::freeze_head();
    // No flags are set, so the writer may move the head before we raise its RC.
    return head_word::offset(self.head_.load(std::memory_order_acquire));
  }

  void thaw_head(this auto& self) {
    if (self.lacks(flaw)) return self.Right::thaw_head();
    // There is nothing to clear.
  }
};
