inline constexpr Flaw flaw{"window-retry-leak",
                           "Get finds that start has passed its id, and leaves without unpinning.",
                           "The count never falls, and the mover waits for ever.",
                           engine::deadlock_kind,
                           {"window/base.hpp", "keep_pin"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool keep_pin(this auto& self, auto& entry, EntryId id) {
    if (self.lacks(flaw)) return self.Right::keep_pin(entry, id);
    // When this is false we leave, and our pin stays.
    return id >= self.start();
  }
};
