inline constexpr Flaw flaw{"window-no-recheck",
                           "Get does not read start again after it pins.",
                           "It returns the value of the id one lap later.",
                           window_violation("wrong-id"),
                           {"window/base.hpp", "keep_pin"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool keep_pin(this auto& self, auto& entry, EntryId id) {
    if (self.lacks(flaw)) return self.Right::keep_pin(entry, id);
    // The id was in range when we began, but this slot may hold `id + slots` by now.
    return true;
  }
};
