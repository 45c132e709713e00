inline constexpr Flaw flaw{"notify-throw-owner",
                           "An exception skips giving up ownership.",
                           "Nothing is ever delivered again.",
                           notify_violation("stranded"),
                           {"notify/dispatcher.hpp", "leave"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool leave(this auto& self, auto& turn, std::size_t delivered) {
    if (self.lacks(flaw)) return self.Right::leave(turn, delivered);
    // The exception goes straight out, past the step that gives ownership up.
    if (turn.call.has_error()) return false;
    return self.Right::leave(turn, delivered);
  }
};
