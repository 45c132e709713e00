inline constexpr Flaw flaw{"notify-dispatch-locked",
                           "Callbacks run under the module lock.",
                           "A listener that takes a lock of its own deadlocks.",
                           engine::deadlock_kind,
                           {"notify/queue.hpp", "leave_module"}};

template <class Right>
struct Layer : Right {
  using Right::Right;

  void leave_module(this auto& self) {
    if (self.lacks(flaw)) return self.Right::leave_module();
    // Every callback now runs under the module lock.
    if (self.module_depth() == 1) self.dispatch_all();
    self.drop_module_lock();
  }
};
