inline constexpr Flaw flaw{"ring-evict-then-drop",
                           "The writer deletes records as it scans.",
                           "History is lost, and the message is dropped all the same.",
                           ring_violation("history-lost"),
                           {"ring/ring.hpp", "scan"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  Offset scan(this auto& self, Offset goal, Offset enough) {
    if (self.lacks(flaw)) return self.Right::scan(goal, enough);
    const Offset& head = self.writer_.head;
    while (head < goal && !self.is_barrier(head)) {
      const auto record = record_at(self.bytes_, head, self.writer_.tail);
      // Deleted before we know whether enough can be.
      if (!record || !self.move_head(record->next)) return self.Right::scan(goal, goal);
    }
    return head;
  }
};
