/// Scheme 1: a read-write lock guards `start`. Setters share it, and race to append by CAS.
/// The mover takes it exclusively. get() takes no lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <ringside/window/base.hpp>

namespace ringside {

template <class Value, class Rules = WindowRules<Value>, class Sync = Native, class Derived = void>
class WindowScheme1
    : public WindowBase<Value, Rules, Sync,
                        MostDerived<Derived, WindowScheme1<Value, Rules, Sync, Derived>>> {
  using Base = WindowBase<Value, Rules, Sync, MostDerived<Derived, WindowScheme1>>;
  friend Base;

 public:
  using Base::Base;
  using Base::start;
  using typename Base::Entry;
  using typename Base::Node;

  /// Under the lock, as an entry that is sliding out looks empty before `start` rises.
  [[nodiscard]] EntryId end() {
    const auto reading = lock_.shared();
    return Base::end();
  }

 protected:
  using Base::self;
  using typename Base::Patience;

  SetResult set_within(std::size_t size, EntryId id, Value& value) {
    const auto reading = lock_.shared();
    if (!self().in_range(id, size)) return SetResult::out_of_range;
    Entry& entry = this->entry_of(id);
    const bool appended = self().append(entry, id, value);
    // Even after a refusal: the setter that won may not have got this far, and once we return a
    // get() must find its value.
    self().count_window(entry, appended);
    return appended ? SetResult::accepted : SetResult::refused;
  }

  bool append(Entry& entry, EntryId /*id*/, Value& value) {
    const auto discard = [this](Node* unused) {
      unused->value.destroy([](Value&) {});
      this->pool_.free(unused);
    };
    std::unique_ptr<Node, decltype(discard)> node(this->allocate_node(value), discard);
    for (;;) {
      // Acquire pairs with the CAS below: we see the value that we ask about.
      Node* older = entry.tail.load(std::memory_order_acquire);
      if (older && !this->rules_.can_overwrite(older->value.get(), node->value.get())) return false;
      node->older = older;
      // Release pairs with the load above and with newest().
      if (entry.tail.compare_exchange_strong(older, node.get(), std::memory_order_release,
                                             std::memory_order_relaxed)) {
        return node.release() != nullptr;
      }
    }
  }

  /// Counts the window's own reference, once however many values there are.
  void count_window(Entry& entry, bool /*appended*/) {
    std::uint64_t empty = 0;
    // seq_cst pairs with pin(): whoever pins sees a tail, and a later get() sees the count.
    // Explore cannot see this, as its loads are never stale.
    entry.word.compare_exchange_strong(empty, entry_word::one, std::memory_order_seq_cst);
  }

  std::size_t slide(Patience patience) {
    // A first look without the lock, so that an idle mover does not hold setters up.
    if (!self().can_slide(start())) return 0;
    for (std::size_t slid = 0;;) {
      auto writing = lock_.exclusive();
      EntryId id = start();
      for (;; id = id + 1, ++slid) {
        if (!self().can_slide(id)) return slid;
        if (!self().take_last_count(id, 0)) break;
        self().clean(this->entry_of(id), id);
        self().raise_start(id + 1);
      }
      // The reader may need the read lock before it lets go.
      writing.unlock();
      if (patience == Patience::give_up) return slid;
      // No first look after this: two movers that look would hold each other off.
      this->wait_for_readers(id);
    }
  }

  alignas(cache_line) typename Sync::SharedLock lock_{{"read-write lock", 1}};
};

}  // namespace ringside
