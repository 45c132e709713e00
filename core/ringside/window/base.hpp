/// What the three schemes share: the entries, get, revert, and freeing a chain.
/// window.hpp has the contract.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ringside/sync.hpp>
#include <ringside/window/entry.hpp>
#include <ringside/window/handle.hpp>
#include <ringside/window/slots.hpp>
#include <stdexcept>
#include <utility>

namespace ringside {

template <class Value, class Rules, class Sync, class Self>
class WindowBase {
 public:
  using Entry = WindowEntry<Value, Sync>;
  using Node = typename Entry::Node;
  using Handle = ValueHandle<WindowBase>;

  explicit WindowBase(WindowSizes sizes, Rules rules = {})
      : sizes_(checked(sizes)),
        slots_({std::allocator<Entry>().allocate(sizes.special), sizes.special}),
        rules_(std::move(rules)) {
    for (std::size_t slot = 0; slot < sizes.special; ++slot) {
      std::construct_at(&slots_.all()[slot], slot);
    }
  }
  WindowBase(const WindowBase&) = delete;
  WindowBase& operator=(const WindowBase&) = delete;
  /// Releases the values that are still inside.
  ~WindowBase() {
    for (Entry& entry : slots_.all()) free_chain(entry);
    std::ranges::destroy(slots_.all());
    std::allocator<Entry>().deallocate(slots_.all().data(), sizes_.special);
  }

  /// A value that is not accepted is destroyed, and not given to `release`.
  SetResult set(EntryId id, Value value) { return self().set_within(sizes_.common, id, value); }
  SetResult set_common(EntryId id, Value value) { return set(id, std::move(value)); }
  SetResult set_special(EntryId id, Value value) {
    return self().set_within(self().special_limit(), id, value);
  }

  [[nodiscard]] Handle get(EntryId id) {
    if (!self().may_get(id)) return Handle(GetResult::out_of_range);
    Entry& entry = entry_of(id);
    if (!self().pin(entry)) return Handle(GetResult::not_found);
    if (!self().keep_pin(entry, id)) return Handle(GetResult::out_of_range);
    return Handle(*this, entry, self().newest(entry));
  }

  /// Slides out entries until one is empty or `can_slide` refuses it, and returns how many.
  /// It waits for their readers, so the caller must hold no handle.
  std::size_t move_forward() { return move(Patience::wait); }
  /// The same, but it stops at an entry that a reader holds, or another mover is looking at. In
  /// scheme 2 it can still wait: for a reader that comes after its scan, or for an earlier mover.
  std::size_t try_move_forward() { return move(Patience::give_up); }

  /// The lowest id inside.
  [[nodiscard]] EntryId start() const {
    // seq_cst: get() stores its pin and loads this, while scheme 2's mover does the reverse.
    // Explore cannot see this, as its loads are never stale.
    return start_.load(std::memory_order_seq_cst);
  }

  /// One past the highest id that is set. It looks at each entry, from the top down, so it may
  /// miss a set that has not returned before it is called.
  [[nodiscard]] EntryId end() {
    for (;;) {
      const EntryId base = self().base();
      const EntryId lowest = start();
      EntryId end = base + sizes_.special;
      while (end > lowest && is_empty(entry_of(EntryId{number(end) - 1}))) {
        end = EntryId{number(end) - 1};
      }
      // If the base stood still, no slot that we looked at has passed to a later id.
      if (self().base() == base) return std::max(end, start());
    }
  }

  [[nodiscard]] WindowSizes sizes() const { return sizes_; }

 protected:
  friend Handle;
  enum class Patience : std::uint8_t { wait, give_up };

  Self& self() { return static_cast<Self&>(*this); }

  Entry& entry_of(EntryId id) { return slots_[id]; }

  /// What the sizes count from.
  EntryId base() { return start(); }
  std::size_t special_limit() { return sizes_.special; }

  bool in_range(EntryId id, std::size_t size) {
    const EntryId lowest = start();
    return id >= lowest && id - lowest < size;
  }

  bool may_get(EntryId id) { return self().in_range(id, sizes_.special); }

  /// Takes a reference to the entry's values, unless it has none.
  /// A count of 0 means that the chain is absent or being freed: it must not be raised from there.
  bool pin(Entry& entry) {
    // seq_cst: a set that has returned is seen. Explore cannot see this: no load is stale there.
    auto seen = entry.word.load(std::memory_order_seq_cst);
    while (entry_word::count(seen) > 0) {
      // seq_cst pairs with the mover's raising of start: it sees our pin, or we see its start.
      // Explore cannot see this, as its loads are never stale.
      if (entry.word.compare_exchange_weak(seen, seen + entry_word::one, std::memory_order_seq_cst))
        return true;
    }
    return false;
  }

  /// Since the range check the slot may have passed to `id + slots`, and we have pinned that.
  bool keep_pin(Entry& entry, EntryId id) {
    if (id >= start()) return true;
    self().unpin(entry);
    return false;
  }

  const Node* newest(Entry& entry) {
    return entry.tail.load(std::memory_order_acquire);  // pairs with the append of that value
  }

  void revert(Entry& entry) { self().unpin(entry); }

  /// Never frees. Only a mover does.
  void unpin(Entry& entry) {
    // Release pairs with the mover that takes the count to 0: our reads end before it frees.
    entry.word.fetch_sub(entry_word::one, std::memory_order_release);
  }

  [[gnu::flatten]] std::size_t move(Patience patience) {
    // Of two threads that each set an entry and then move, one must see both entries.
    Sync::fence();
    return self().slide(patience);
  }

  /// Below this size, working ahead costs more than it saves.
  [[nodiscard]] bool is_large() const { return sizes_.special >= 256; }

  /// Ids are mostly used in order, and 12 ahead is the same thread's if 1, 2, 3, 4 or 6 take turns.
  void look_ahead(EntryId id) {
    if (is_large()) will_write(&entry_of(id + 12));
  }

  /// In schemes 1 and 3 a mover looks at an entry as any reader would.
  bool can_slide(EntryId id) {
    look_ahead(id);
    const Handle value = get(id);
    return value && rules_.can_slide(id, *value);
  }

  /// Takes the count from 1 to 0, after which nobody can pin. Fails if a reader holds the entry.
  bool take_last_count(EntryId id, std::uint64_t flags) {
    auto unread = entry_word::one | flags;
    // Acquire pairs with unpin().
    return entry_of(id).word.compare_exchange_strong(unread, flags, std::memory_order_acquire);
  }

  /// "Or less" and "slid out", as another mover may get there first.
  void wait_for_readers(EntryId id) {
    Entry& entry = entry_of(id);
    Sync::wait_until({"readers", number(id)}, [&] { return count_of(entry) <= 1 || id < start(); });
  }

  void raise_start(EntryId to) {
    // Its release pairs with start(): whoever may use the slot again sees it clean.
    // Explore cannot see this, as a lock orders them too; seq_cst keeps start() from being stale.
    start_.store(to, std::memory_order_seq_cst);
  }

  void clean(Entry& entry, EntryId /*id*/) { free_chain(entry); }

  /// The caller has taken the count to 0 and keeps setters away, so relaxed is enough.
  void free_chain(Entry& entry) {
    for (Node* node = entry.tail.load(std::memory_order_relaxed); node != nullptr;) {
      node = free_node(entry, node);
    }
    entry.tail.store(nullptr, std::memory_order_relaxed);
  }

  /// Returns the next older node.
  Node* free_node(Entry& entry, Node* node) {
    Node* older = std::exchange(node->older, nullptr);
    node->value.destroy([this](Value& value) { rules_.release(value); });
    if (node != &entry.first) [[unlikely]]
      pool_.free(node);
    return older;
  }

  Node* allocate_node(Value& value) {
    const auto give_back = [this](Node* node) { pool_.free(node); };
    std::unique_ptr<Node, decltype(give_back)> node(pool_.allocate(), give_back);
    node->value.construct(std::move(value));
    return node.release();
  }

  static std::uint64_t count_of(Entry& entry) {
    return entry_word::count(entry.word.load(std::memory_order_relaxed));
  }

  /// One that is sliding out has a count of 0 already, but is still in use.
  static bool is_empty(Entry& entry) {
    // Acquire pairs with unlock_empty(): whoever sees an entry gone sees that start has risen.
    // Explore cannot see this, as its loads are never stale.
    return (entry.word.load(std::memory_order_acquire) & ~entry_word::locked) == 0;
  }

  static WindowSizes checked(WindowSizes sizes) {
    if (sizes.common == 0 || sizes.common > sizes.special) {
      throw std::invalid_argument("a window needs 1 <= common size <= special size");
    }
    return sizes;
  }

  const WindowSizes sizes_;
  const Slots<Entry> slots_;
  [[no_unique_address]] Rules rules_;
  [[no_unique_address]] typename Sync::template Pool<Node> pool_;
  alignas(cache_line) typename Sync::template Atomic<EntryId> start_{{"start"}};
};

}  // namespace ringside
