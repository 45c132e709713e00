/// The ring's wrong steps. Each replaces one function of the library.
#pragma once

#include <ringside/ring/ring.hpp>

namespace ringside::scenario {

enum class RingFlaw : std::uint8_t {
  none,
  plain_count,
  release_first,
  bare_attach,
  no_dirty,
  lost_wakeup,
  evict_then_drop,
  stale_offset,
  count_overflow,
  relaxed_tail,
};

template <class Sync, class Derived>
class FlawedRing : public Ring<Sync, Derived> {
  using Base = Ring<Sync, Derived>;

 protected:
  using Base::count_at;
  using Base::head_;
  using Base::self;
  using Base::tail_;

 public:
  FlawedRing(std::size_t capacity, Guard guard, RingFlaw flaw)
      : Base(capacity, guard), flaw_(flaw) {}

  void raise_count(Offset at) {
    has(RingFlaw::plain_count) ? plain_count(at) : Base::raise_count(at);
  }
  void move_barrier(Offset from, Offset to) {
    has(RingFlaw::release_first) ? release_first(from, to) : Base::move_barrier(from, to);
  }
  Offset freeze_head() {
    if (has(RingFlaw::bare_attach)) return bare_attach();
    return has(RingFlaw::no_dirty) && this->guard_ == Guard::cas ? no_dirty() : Base::freeze_head();
  }
  void thaw_head() {
    if (!has(RingFlaw::bare_attach)) Base::thaw_head();
  }
  bool sleep_at(Offset position, Deadline deadline, const std::stop_token& stop) {
    return has(RingFlaw::lost_wakeup) ? lost_wakeup(deadline, stop)
                                      : Base::sleep_at(position, deadline, stop);
  }
  Offset scan(Offset goal, Offset enough) {
    return has(RingFlaw::evict_then_drop) ? evict_then_drop(goal) : Base::scan(goal, enough);
  }
  std::optional<Offset> find_saved(Offset saved, Offset head, Offset tail) {
    return has(RingFlaw::stale_offset) ? stale_offset(saved, tail)
                                       : Base::find_saved(saved, head, tail);
  }
  bool take_place() {
    return has(RingFlaw::count_overflow) ? count_overflow() : Base::take_place();
  }
  void publish(Offset tail) {
    has(RingFlaw::relaxed_tail) ? relaxed_tail(tail) : Base::publish(tail);
  }

 private:
  [[nodiscard]] bool has(RingFlaw flaw) const { return __builtin_expect(flaw_ == flaw, 0) != 0; }

  void plain_count(Offset at) {
    // "We hold the read lock", but so does every other reader.
    const std::uint8_t count = count_at(at).load(std::memory_order_relaxed);
    count_at(at).store(count + 1, std::memory_order_relaxed);
  }

  void release_first(Offset from, Offset to) {
    self().lower_count(from);
    // Here this reader is counted nowhere.
    self().raise_count(to);
  }

  Offset bare_attach() {
    // No flags are set, so the writer may move the head before we raise its RC.
    return head_word::offset(head_.load(std::memory_order_acquire));
  }

  Offset no_dirty() {
    for (;;) {
      auto seen = this->head_when_not_busy();
      // Once BUSY is cleared again, the word is just as the writer left it before its scan.
      const auto frozen = seen | head_word::busy;
      if (head_.compare_exchange_strong(seen, frozen, std::memory_order_relaxed)) {
        return head_word::offset(seen);
      }
    }
  }

  bool lost_wakeup(Deadline deadline, const std::stop_token& stop) {
    const auto ticket = this->waiters_.join();
    // A message written just before we joined woke nobody, and we do not look again.
    return this->waiters_.sleep(ticket, deadline, stop);
  }

  Offset evict_then_drop(Offset goal) {
    const Offset& head = this->writer_.head;
    while (head < goal && !self().is_barrier(head, this->bytes_[head])) {
      const auto record = record_at(this->bytes_, head, this->writer_.tail);
      // Deleted before we know whether enough can be.
      if (!record || !self().move_head(record->next)) return Base::scan(goal, goal);
    }
    return head;
  }

  std::optional<Offset> stale_offset(Offset saved, Offset tail) {
    // It was an RC once, but the head may have passed it since.
    return saved <= tail ? std::optional(saved) : std::nullopt;
  }

  bool count_overflow() {
    // Nothing stops the 256th.
    this->readers_.fetch_add(1, std::memory_order_acquire);
    return true;
  }

  void relaxed_tail(Offset tail) {
    // A reader that sees this tail need not see the record before it.
    tail_.store(tail, std::memory_order_relaxed);
    this->writer_.tail = tail;
    this->writer_.written.add();
  }

  RingFlaw flaw_;
};

}  // namespace ringside::scenario
