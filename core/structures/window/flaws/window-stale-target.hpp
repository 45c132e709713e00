inline constexpr Flaw flaw{"window-stale-target",
                           "The mover exchanges start for a target that it worked out earlier.",
                           "In scheme 2 start moves backwards.",
                           window_violation("start-fell"),
                           {"window/scheme2.hpp", "claim_range"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool claim_range(this auto& self, EntryId& from, EntryId target) {
    if (self.lacks(flaw)) return self.Right::claim_range(from, target);
    // Another mover may have taken start beyond our target since we scanned.
    from = self.start_.exchange(target, std::memory_order_seq_cst);
    return true;
  }
};
