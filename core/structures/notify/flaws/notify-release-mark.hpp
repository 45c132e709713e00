inline constexpr Flaw flaw{
    "notify-release-mark",
    "The owner marks a callback with release, and not seq_cst.",
    "Owner and remover each miss the other's store, and a removed listener is called.",
    notify_violation("began-after-remove"),
    {"notify/dispatcher.hpp", "begin_callback"},
    Needs::a_stale_load};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool begin_callback(this auto& self, auto* listener, const auto& turn) {
    if (self.lacks(flaw)) return self.Right::begin_callback(listener, turn);
    // This does not keep ahead of our look at the removals.
    self.calling_.store(listener, std::memory_order_release);
    if (self.removals_.load(std::memory_order_seq_cst) == turn.removals) return true;
    const auto locked = self.lock_.exclusive(detail::To::see_listener);
    return self.state_.read().has(listener);
  }
};
