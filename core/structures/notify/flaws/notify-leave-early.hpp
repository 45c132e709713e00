inline constexpr Flaw flaw{"notify-leave-early",
                           "The owner sees the FIFO empty, and gives up ownership in a later step.",
                           "An event is stranded.",
                           notify_violation("stranded"),
                           {"notify/dispatcher.hpp", "leave"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  bool leave(this auto& self, auto& turn, std::size_t delivered) {
    if (self.lacks(flaw)) return self.Right::leave(turn, delivered);
    auto locked = self.lock_.exclusive(detail::To::see_fifo);
    const bool saw_empty = self.state_.read().fifo.empty();
    locked.unlock();
    // An event pushed here finds an owner, who has already decided to go.
    return self.Right::leave(turn, delivered) && !saw_empty;
  }
};
