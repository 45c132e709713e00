inline constexpr Flaw flaw{
    "ring-release-tail",
    "The tail is published with release, and not seq_cst.",
    "Writer and reader each miss the other's store, and the reader sleeps on.",
    ring_violation("lost-wakeup"),
    {"ring/ring.hpp", "publish"},
    Needs::a_stale_load};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void publish(this auto& self, Offset tail) {
    if (self.lacks(flaw)) return self.Right::publish(tail);
    // This carries the record, but does not keep ahead of our look at the waiters.
    self.tail_.store(tail, std::memory_order_release);
    self.writer_.tail = tail;
    self.writer_.written.add();
  }
};
