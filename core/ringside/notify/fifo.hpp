#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <list>
#include <ringside/sync/label.hpp>
#include <ringside/sync/prefetch.hpp>
#include <span>
#include <utility>
#include <vector>

namespace ringside {

inline constexpr std::size_t fifo_chunk_size = 1024;

/// A first-in, first-out list that hands items over by swapping storage. Not thread-safe.
/// A backlog is kept in chunks, so that no call copies much however long it grows.
/// An item need not be assignable, but its move must not throw.
template <class Item>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return newest_.empty(); }
  [[nodiscard]] std::size_t size() const {
    return full_.size() * fifo_chunk_size + newest_.size() - taken_;
  }
  [[nodiscard]] const Item& front() const {
    return (full_.empty() ? newest_ : full_.front())[taken_];
  }
  /// How many have gone from the oldest chunk.
  [[nodiscard]] std::size_t taken() const { return taken_; }

  /// Calls `visit` on the oldest items, up to `limit`.
  void for_each(std::size_t limit, auto visit) const {
    std::size_t first = taken_;
    const auto visit_chunk = [&](const std::vector<Item>& chunk) {
      for (std::size_t i = std::exchange(first, 0); i < chunk.size() && limit > 0; ++i, --limit)
        visit(chunk[i]);
    };
    std::ranges::for_each(full_, visit_chunk);
    visit_chunk(newest_);
  }

  template <class From>
  void push(From&& from) {
    if (newest_.size() == fifo_chunk_size) [[unlikely]]
      return push_in_new_chunk(Item(std::forward<From>(from)));
    // The storage comes back from the core that last dispatched.
    constexpr std::size_t lead = 8 * cache_line / sizeof(Item);
    if (newest_.size() + lead < newest_.capacity())
      will_write(newest_.data() + newest_.size() + lead);
    newest_.emplace_back(std::forward<From>(from));
  }

  /// Moves the oldest items into `out`, which is empty: up to `limit`, and from one chunk.
  void take(std::size_t limit, std::vector<Item>& out) {
    std::vector<Item>& oldest = full_.empty() ? newest_ : full_.front();
    if (taken_ == 0 && oldest.size() <= limit) {
      oldest.swap(out);
    } else {
      const auto part = std::span(oldest).subspan(taken_, std::min(limit, oldest.size() - taken_));
      out.reserve(part.size());
      std::ranges::move(part, std::back_inserter(out));
      taken_ += part.size();
      if (taken_ < oldest.size()) return;
      oldest.clear();
      taken_ = 0;
    }
    if (!full_.empty()) full_.pop_front();
  }

 private:
  /// All that can throw comes first.
  [[gnu::noinline]] void push_in_new_chunk(Item item) {
    std::vector<Item> fresh;
    fresh.reserve(fifo_chunk_size);
    fresh.push_back(std::move(item));
    full_.emplace_back().swap(newest_);
    newest_ = std::move(fresh);
  }

  std::vector<Item> newest_;  // empty only if there is nothing
  std::size_t taken_ = 0;
  std::list<std::vector<Item>> full_;
};

}  // namespace ringside
