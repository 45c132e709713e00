inline constexpr Flaw flaw{"window-test-then-lock",
                           "LOCKED is tested, and then stored.",
                           "In schemes 2 and 3 two threads own one entry.",
                           window_violation("two-owners"),
                           {"window/entry_states.hpp", "try_lock"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool try_lock(this auto& self, auto& entry, std::uint64_t dropped) {
    if (self.lacks(flaw)) return self.Right::try_lock(entry, dropped);
    if (entry_word::is_locked(entry.word.load(std::memory_order_acquire))) return false;
    // Another thread may have passed the same test.
    entry.word.fetch_or(entry_word::locked, std::memory_order_acquire);
    if (dropped > 0) entry.word.fetch_sub(dropped * entry_word::one, std::memory_order_acquire);
    return true;
  }
};
