inline constexpr Flaw flaw{"ring-count-overflow",
                           "There is no limit on readers.",
                           "The 256th wraps the count to 0, and the barrier is gone.",
                           ring_violation("recycled-under-reader"),
                           {"ring/ring.hpp", "take_place"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool take_place(this auto& self) {
    if (self.lacks(flaw)) return self.Right::take_place();
    // Nothing stops the 256th.
    self.readers_.fetch_add(1, std::memory_order_acquire);
    return true;
  }
};
