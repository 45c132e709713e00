inline constexpr Flaw flaw{"ring-stale-offset",
                           "A saved offset is not checked against the head.",
                           "The reader resumes in the middle of a newer record.",
                           ring_violation("raised-payload"),
                           {"ring/ring.hpp", "find_saved"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  std::optional<Offset> find_saved(this auto& self, Offset saved, Offset head, Offset tail) {
    if (self.lacks(flaw)) return self.Right::find_saved(saved, head, tail);
    // It was an RC once, but the head may have passed it since.
    return saved <= tail ? std::optional(saved) : std::nullopt;
  }
};
