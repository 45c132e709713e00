inline constexpr Flaw flaw{"ring-plain-count",
                           "A reader count is raised by a load and a store.",
                           "Two readers count as one, and the writer recycles under a reader.",
                           ring_violation("recycled-under-reader"),
                           {"ring/ring.hpp", "raise_count"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void raise_count(this auto& self, Offset at) {
    if (self.lacks(flaw)) return self.Right::raise_count(at);
    // "We hold the read lock", but so does every other reader.
    const std::uint8_t count = self.count_at(at).load(std::memory_order_relaxed);
    self.count_at(at).store(count + 1, std::memory_order_relaxed);
  }
};
