inline constexpr Flaw flaw{
    "window-relaxed-pin",
    "A reader pins with relaxed orders.",
    "It reads a stale start after its pin, and returns the id one lap later.",
    window_violation("wrong-id"),
    {"window/base.hpp", "pin"},
    Needs::a_stale_load};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool pin(this auto& self, auto& entry) {
    if (self.lacks(flaw)) return self.Right::pin(entry);
    // "It is only a count", but we learn nothing of what its last writer had seen.
    auto seen = entry.word.load(std::memory_order_relaxed);
    while (entry_word::count(seen) > 0) {
      if (entry.word.compare_exchange_weak(seen, seen + entry_word::one, std::memory_order_relaxed))
        return true;
    }
    return false;
  }
};
