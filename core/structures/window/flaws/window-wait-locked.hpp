inline constexpr Flaw flaw{"window-wait-locked",
                           "The mover waits for readers while it holds its lock.",
                           "In schemes 1 and 3 it deadlocks with a reader that calls set.",
                           engine::deadlock_kind,
                           {"window/base.hpp", "take_last_count"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool take_last_count(this auto& self, EntryId id, std::uint64_t flags) {
    if (self.lacks(flaw)) return self.Right::take_last_count(id, flags);
    // We still hold our lock, which the reader may need before it lets go.
    self.wait_for_readers(id);
    return self.Right::take_last_count(id, flags);
  }
};
