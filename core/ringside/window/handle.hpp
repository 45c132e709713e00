#pragma once

#include <memory>
#include <ringside/sync/loans.hpp>
#include <ringside/window/entry.hpp>
#include <stdexcept>
#include <utility>

namespace ringside {

/// The result of get(). If the value was found, it stays alive until revert() or the handle's end.
/// A handle must not outlive its window. It may be moved to another thread.
template <class Window, class Sync>
class ValueHandle {
 public:
  ValueHandle(ValueHandle&& other) noexcept
      : window_(other.window_),
        entry_(std::exchange(other.entry_, nullptr)),
        node_(other.node_),
        loan_(other.loan_),
        result_(other.result_),
        was_moved_(true) {
    if (entry_ != nullptr) Sync::loans().note_move(*loan_);
  }
  ValueHandle& operator=(ValueHandle&& other) noexcept {
    ValueHandle taken(std::move(other));
    std::swap(window_, taken.window_);
    std::swap(entry_, taken.entry_);
    std::swap(node_, taken.node_);
    std::swap(loan_, taken.loan_);
    std::swap(result_, taken.result_);
    was_moved_ = true;
    return *this;
  }
  ~ValueHandle() {
    if (entry_ != nullptr) give_back();
  }

  [[nodiscard]] GetResult result() const { return result_; }
  /// Whether a value is held.
  explicit operator bool() const { return entry_ != nullptr; }

  const auto& operator*() const {
    require_held();
    // Once it is out of get()'s caller's hands it can travel unseen, inside a container.
    if (was_moved_) Sync::loans().note_use(*loan_);
    return node_->value.get();
  }
  const auto* operator->() const { return std::addressof(**this); }

  /// Throws std::logic_error if no value is held.
  void revert() {
    require_held();
    give_back();
  }

 private:
  template <class, class, class>
  friend class WindowBase;
  using Entry = typename Window::Entry;
  using Node = typename Entry::Node;

  explicit ValueHandle(GetResult failure) : result_(failure) {}
  ValueHandle(Window& window, Entry& entry, const Node* node, detail::Loan& loan)
      : window_(&window), entry_(&entry), node_(node), loan_(&loan), result_(GetResult::found) {}

  void require_held() const {
    if (entry_ == nullptr) throw std::logic_error("this handle holds no value");
  }

  void give_back() {
    loan_->close();
    window_->unpin(*std::exchange(entry_, nullptr));
  }

  Window* window_ = nullptr;
  Entry* entry_ = nullptr;
  const Node* node_ = nullptr;
  detail::Loan* loan_ = nullptr;
  GetResult result_;
  bool was_moved_ = false;
};

}  // namespace ringside
