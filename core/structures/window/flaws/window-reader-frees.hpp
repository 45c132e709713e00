inline constexpr Flaw flaw{"window-reader-frees",
                           "The revert that reaches 0 frees the chain.",
                           "In scheme 2 the mover frees it too: a double free.",
                           window_violation("double-free"),
                           {"window/base.hpp", "unpin"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void unpin(this auto& self, auto& entry) {
    if (self.lacks(flaw)) return self.Right::unpin(entry);
    const auto before = entry.word.fetch_sub(entry_word::one, std::memory_order_acq_rel);
    // "The last one out frees it", and the mover that is waiting for 0 does too.
    if (entry_word::count(before) > 1) return;
    detail::Call call = self.enter();
    self.chains_->free_chain(call, entry);
  }
};
