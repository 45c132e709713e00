/// The entries' values, and the user's rules for them. All of the user's code that a window runs is
/// run from here. It is apart from the window so that it can outlive it, if that code destroys it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <ringside/sync.hpp>
#include <ringside/window/entry.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace ringside::detail {

template <class Value, class Rules, class Sync>
class Chains {
 public:
  using Entry = WindowEntry<Value, Sync>;
  using Node = typename Entry::Node;

  Chains(std::size_t size, Rules rules)
      : rules_(std::move(rules)), entries_(std::allocator<Entry>().allocate(size), size) {
    for (std::size_t slot = 0; slot < size; ++slot) std::construct_at(&entries_[slot], slot);
  }
  Chains(const Chains&) = delete;
  Chains& operator=(const Chains&) = delete;
  /// The values have been released.
  ~Chains() {
    for (Entry& entry : entries_) free_nodes(entry, chain_of(entry));
    std::ranges::destroy(entries_);
    std::allocator<Entry>().deallocate(entries_.data(), entries_.size());
  }

  [[nodiscard]] std::span<Entry> entries() const { return entries_; }

  bool can_overwrite(const Call& call, const Node& old, const Value& fresh) {
    const bool can = rules_.can_overwrite(old.value.get(), fresh);
    call.check();
    return can;
  }

  bool can_slide(const Call& call, EntryId id, const Node& newest) {
    const bool can = rules_.can_slide(id, newest.value.get());
    call.check();
    return can;
  }

  /// Moves the value into `room`, or with none into a new node.
  Node* make_node(Call& call, Value& value, Node* room = nullptr) {
    const auto give_back = [this](Node* unused) { pool_.free(unused); };
    std::unique_ptr<Node, decltype(give_back)> fresh(room ? nullptr : pool_.allocate(), give_back);
    Node* node = room ? room : fresh.get();
    node->value.construct(std::move(value));
    if (call.is_destroyed()) [[unlikely]] {
      call.contain([&] { node->value.destroy([](Value&) {}); });
      throw Destroyed{};
    }
    return room ? room : fresh.release();
  }

  static constexpr bool can_put_back =
      std::is_move_assignable_v<Value> || std::is_nothrow_move_constructible_v<Value>;

  /// For scheme 1, where a setter can still be refused after it has made its node: a value that
  /// goes back to the setter unless it is accepted.
  class Offer {
   public:
    Offer(Chains& chains, Call& call, Value& value) : chains_(chains), call_(call), value_(value) {}
    Offer(const Offer&) = delete;
    Offer& operator=(const Offer&) = delete;
    ~Offer() noexcept(false) {  // NOLINT(bugprone-exception-escape): only a cancellation does.
      if (node_ == nullptr) return;
      const auto give_back = [this](Node* unused) { chains_.pool_.free(unused); };
      const std::unique_ptr<Node, decltype(give_back)> unused(node_, give_back);
      call_.contain([this] { node_->value.destroy([this](Value& taken) { put_back(taken); }); });
    }

    [[nodiscard]] const Value& value() const { return node_ ? node_->value.get() : value_; }
    [[nodiscard]] Node* node() {
      return node_ != nullptr ? node_ : node_ = chains_.make_node(call_, value_);
    }
    void accept() { node_ = nullptr; }

   private:
    void put_back(Value& taken) {
      if constexpr (std::is_move_assignable_v<Value>) {
        value_ = std::move(taken);
      } else if constexpr (can_put_back) {
        std::destroy_at(&value_);
        std::construct_at(&value_, std::move(taken));
      }
    }

    Chains& chains_;
    Call& call_;
    Value& value_;
    Node* node_ = nullptr;
  };

  /// The caller has taken the count to 0 and keeps setters away, so relaxed is enough.
  void free_chain(Call& call, Entry& entry) {
    Node* newest = chain_of(entry);
    release_values(call, newest);
    call.check();
    free_nodes(entry, newest);
    entry.tail.store(nullptr, std::memory_order_relaxed);
  }

  void release_all(Call& call) {
    for (Entry& entry : entries_) release_values(call, chain_of(entry));
  }

 private:
  static Node* chain_of(Entry& entry) { return entry.tail.load(std::memory_order_relaxed); }

  /// It can be begun again after a cancellation, or by a destructor that runs inside it.
  void release_values(Call& call, Node* node) {
    for (; node != nullptr; node = node->older) {
      if (std::exchange(node->released, true)) continue;
      call.contain([&] { node->value.destroy([this](Value& value) { rules_.release(value); }); });
    }
  }

  void free_nodes(Entry& entry, Node* node) {
    while (node != nullptr) {
      Node* older = std::exchange(node->older, nullptr);
      node->released = false;
      if (node != &entry.first) [[unlikely]]
        pool_.free(node);
      node = older;
    }
  }

  [[no_unique_address]] Rules rules_;
  [[no_unique_address]] typename Sync::template Pool<Node> pool_;
  std::span<Entry> entries_;
};

}  // namespace ringside::detail
