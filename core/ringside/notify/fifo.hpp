#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <ringside/sync/label.hpp>
#include <ringside/sync/prefetch.hpp>
#include <span>
#include <utility>
#include <vector>

namespace ringside {

/// A first-in, first-out list that hands over all it has by swapping storage. Not thread-safe.
template <class Item>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size() - front_; }
  [[nodiscard]] std::span<const Item> items() const { return std::span(items_).subspan(front_); }

  template <class From>
  void push(From&& from) {
    // The storage comes back from the core that last dispatched.
    constexpr std::size_t lead = 8 * cache_line / sizeof(Item);
    if (items_.size() + lead < items_.capacity()) will_write(items_.data() + items_.size() + lead);
    items_.emplace_back(std::forward<From>(from));
  }

  /// Moves up to `limit` of the oldest items into `out`, which is empty.
  void take(std::size_t limit, std::vector<Item>& out) {
    if (front_ == 0 && items_.size() <= limit) return items_.swap(out);
    const auto first = items_.begin() + static_cast<std::ptrdiff_t>(front_);
    const auto last = first + static_cast<std::ptrdiff_t>(std::min(limit, size()));
    out.assign(std::make_move_iterator(first), std::make_move_iterator(last));
    front_ += out.size();
    // Closing the gap only when it is half the list keeps the cost for each item constant.
    if (front_ >= size()) {
      items_.erase(items_.begin(), last);
      front_ = 0;
    }
  }

 private:
  std::vector<Item> items_;
  std::size_t front_ = 0;
};

}  // namespace ringside
