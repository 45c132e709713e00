inline constexpr Flaw flaw{"ring-relaxed-tail",
                           "The tail is published with a relaxed store.",
                           "Reading the payload races with writing it.",
                           engine::data_race_kind,
                           {"ring/ring.hpp", "publish"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void publish(this auto& self, Offset tail) {
    if (self.lacks(flaw)) return self.Right::publish(tail);
    // A reader that sees this tail need not see the record before it.
    self.tail_.store(tail, std::memory_order_relaxed);
    self.writer_.tail = tail;
    self.writer_.written.add();
  }
};
