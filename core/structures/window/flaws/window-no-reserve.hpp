inline constexpr Flaw flaw{"window-no-reserve",
                           "The sync barrier is written as an ordinary set.",
                           "A new leader with a full window never recovers.",
                           window_violation("barrier-refused"),
                           {"window/base.hpp", "special_limit"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  std::size_t special_limit(this auto& self) {
    if (self.lacks(flaw)) return self.Right::special_limit();
    // The sync barrier gets no more room than the pending entries that fill the window.
    return self.sizes_.common;
  }
};
