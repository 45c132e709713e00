/// Scheme 1: a read-write lock guards `start`. Setters share it, and race to append by CAS.
/// The mover takes it exclusively. get() takes no lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <ringside/window/base.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native>
class WindowScheme1 : public WindowBase<Value, Rules, Sync> {
  friend WindowBase<Value, Rules, Sync>;

 public:
  using WindowScheme1::WindowBase::WindowBase;
  using Entry = WindowEntry<Value, Sync>;
  using Handle = ValueHandle<WindowScheme1, Sync>;

  ~WindowScheme1() { this->close(); }

  /// Under the lock, as an entry that is sliding out looks empty before `start` rises. If the lock
  /// can never come, its holder is standing still.
  [[nodiscard]] EntryId end(this auto& self) {
    const auto reading = self.lock_.shared_unless_circular();
    return self.find_end();
  }

 protected:
  using Call = detail::Call;
  using Chains = detail::Chains<Value, Rules, Sync>;
  using Sight = detail::Sight;

  SetResult set_within(this auto& self, Call& call, std::size_t size, EntryId id, Value& value) {
    auto locked = self.lock_to_set();
    if (!locked) return SetResult::would_wait_for_itself;
    const detail::Holding holding(call, &self.lock_, locked);
    if (!self.in_range(id, size)) return SetResult::out_of_range;
    Entry& entry = self.entry_of(id);
    // From inside a set of the same id, we would make that one's CAS fail each time that it asks.
    if (call.has(&entry)) return SetResult::would_wait_for_itself;
    const bool appended = self.append(call, entry, id, value);
    call.check();
    // Even after a refusal: the setter that won may not have got this far, and once we return a
    // get() must find its value.
    self.count_window(entry, appended);
    return appended ? SetResult::accepted : SetResult::refused;
  }

  /// A value that could not be given back must not lose a race, so its setter goes alone.
  auto lock_to_set() {
    if constexpr (Chains::can_put_back) {
      return lock_.shared_unless_circular();
    } else {
      return lock_.exclusive_unless_circular();
    }
  }

  bool append(this auto& self, Call& call, Entry& entry, EntryId /*id*/, Value& value) {
    Call appending = self.enter();
    appending.holds = &entry;
    typename Chains::Offer offer(*self.chains_, call, value);
    for (;;) {
      // Its acquire pairs with the CAS below: we see the value that we ask about.
      // seq_cst, as a refusal is a load.
      auto* older = entry.tail.load(std::memory_order_seq_cst);
      if (older && !self.chains_->can_overwrite(call, *older, offer.value())) return false;
      auto* node = offer.node();
      node->older = older;
      // Its release pairs with the load above and with newest().
      if (entry.tail.compare_exchange_strong(older, node, std::memory_order_seq_cst,
                                             std::memory_order_relaxed)) {
        offer.accept();
        return true;
      }
    }
  }

  /// Counts the window's own reference, once however many values there are.
  void count_window(Entry& entry, bool /*appended*/) {
    std::uint64_t empty = 0;
    // seq_cst pairs with pin(): whoever pins sees a tail, and a later get() sees the count.
    entry.word.compare_exchange_strong(empty, entry_word::one, std::memory_order_seq_cst);
  }

  void slide(this auto& self, detail::Move& move) {
    if (!self.first_look(move)) return;
    std::optional<EntryId> held = self.slide_locked(move);
    // No first look after a wait: two movers that look would hold each other off.
    while (held && self.wait_unless_ours(move, *held)) held = self.slide_locked(move);
  }

  /// Without the write lock, so that an idle mover does not hold setters up.
  bool first_look(this auto& self, detail::Move& move) {
    const EntryId id = self.start();
    const Sight sight = self.look_at(move, id);
    return sight == Sight::can_slide || (sight == Sight::absent && self.was_taken(move, id));
  }

  /// Whether an entry is absent because another mover took it, who may stop sooner than we would.
  bool was_taken(this auto& self, const detail::Move& move, EntryId id) {
    if (move.gives_up()) return false;
    const auto reading = self.lock_.shared_unless_circular();
    return !reading || self.start() != id;
  }

  /// Returns the id that it stopped at, if a reader holds that. The lock is let go before any wait,
  /// as the reader may need it first.
  std::optional<EntryId> slide_locked(this auto& self, detail::Move& move) {
    auto writing = self.lock_.exclusive_unless_circular();
    if (!writing) {
      move.give_way();
      return std::nullopt;
    }
    const detail::Holding holding(move, &self.lock_, writing);
    for (EntryId id = self.start(); self.look_at(move, id) == Sight::can_slide; id = id + 1) {
      if (!self.take_last_count(id, 0)) return id;
      ++move.slid;
      move.even_if_cancelled([&] {
        self.clean(move, self.entry_of(id), id);
        self.raise_start(id + 1);
      });
    }
    return std::nullopt;
  }

  alignas(cache_line) typename Sync::SharedLock lock_{{"read-write lock", 1}};
};

}  // namespace ringside
