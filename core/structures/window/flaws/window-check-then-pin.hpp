inline constexpr Flaw flaw{"window-check-then-pin",
                           "Get tests the count, and raises it in a second step.",
                           "It revives a freed entry.",
                           window_violation("use-after-free"),
                           {"window/base.hpp", "pin"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool pin(this auto& self, auto& entry) {
    if (self.lacks(flaw)) return self.Right::pin(entry);
    if (entry_word::count(entry.word.load(std::memory_order_seq_cst)) == 0) return false;
    // By now a mover may have taken the count to 0 and freed the chain.
    entry.word.fetch_add(entry_word::one, std::memory_order_seq_cst);
    return true;
  }
};
