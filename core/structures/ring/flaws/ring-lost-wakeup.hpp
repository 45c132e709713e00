inline constexpr Flaw flaw{
    "ring-lost-wakeup",
    "A reader joins the waiters and sleeps without looking at the tail again.",
    "It sleeps with a message waiting.",
    ring_violation("lost-wakeup"),
    {"ring/ring.hpp", "sleep_at"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool sleep_at(this auto& self, Offset position, Deadline deadline, const std::stop_token& stop) {
    if (self.lacks(flaw)) return self.Right::sleep_at(position, deadline, stop);
    const auto ticket = self.waiters_.join();
    // A message written just before we joined woke nobody, and we do not look again.
    return self.waiters_.sleep(ticket, deadline, stop);
  }
};
