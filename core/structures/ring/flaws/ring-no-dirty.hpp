inline constexpr Flaw flaw{"ring-no-dirty",
                           "Attach sets BUSY but not DIRTY.",
                           "Under the cas guard the writer's stale scan passes its CAS.",
                           ring_violation("recycled-under-reader"),
                           {"ring/ring.hpp", "freeze_head"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  Offset freeze_head(this auto& self) {
    if (self.lacks(flaw) || self.guard_ != Guard::cas) return self.Right::freeze_head();
    for (;;) {
      auto seen = self.head_when_not_busy();
      // Once BUSY is cleared again, the word is just as the writer left it before its scan.
      const auto frozen = seen | head_word::busy;
      if (self.head_.compare_exchange_strong(seen, frozen, std::memory_order_relaxed))
        return head_word::offset(seen);
    }
  }
};
