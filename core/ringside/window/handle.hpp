#pragma once

#include <ringside/window/entry.hpp>
#include <stdexcept>
#include <utility>

namespace ringside {

/// The result of get(). If the value was found, it stays alive until revert() or the handle's end.
/// A handle must not outlive its window.
template <class Window>
class ValueHandle {
 public:
  ValueHandle(ValueHandle&& other) noexcept
      : window_(other.window_),
        entry_(std::exchange(other.entry_, nullptr)),
        node_(other.node_),
        result_(other.result_) {}
  ValueHandle& operator=(ValueHandle&& other) noexcept {
    ValueHandle taken(std::move(other));
    std::swap(window_, taken.window_);
    std::swap(entry_, taken.entry_);
    std::swap(node_, taken.node_);
    std::swap(result_, taken.result_);
    return *this;
  }
  ~ValueHandle() {
    if (entry_ != nullptr) window_->revert(*entry_);
  }

  [[nodiscard]] GetResult result() const { return result_; }
  /// Whether a value is held.
  explicit operator bool() const { return entry_ != nullptr; }

  const auto& operator*() const {
    require_held();
    return node_->value.get();
  }
  const auto* operator->() const { return &**this; }

  /// Throws std::logic_error if no value is held.
  void revert() {
    require_held();
    window_->revert(*std::exchange(entry_, nullptr));
  }

 private:
  friend Window;
  using Entry = typename Window::Entry;
  using Node = typename Entry::Node;

  explicit ValueHandle(GetResult failure) : result_(failure) {}
  ValueHandle(Window& window, Entry& entry, const Node* node)
      : window_(&window), entry_(&entry), node_(node), result_(GetResult::found) {}

  void require_held() const {
    if (entry_ == nullptr) throw std::logic_error("this handle holds no value");
  }

  Window* window_ = nullptr;
  Entry* entry_ = nullptr;
  const Node* node_ = nullptr;
  GetResult result_;
};

}  // namespace ringside
