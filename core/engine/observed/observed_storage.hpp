/// Shared plain data that reports its accesses, and that a flaw cannot use to harm the process.
#pragma once

#include <atomic>
#include <ringside/sync.hpp>
#include <source_location>
#include <type_traits>

#include "engine/observed/probes.hpp"

namespace ringside::engine {

[[gnu::cold, gnu::noinline]] inline void report_plain(Action action, Label label, Extent extent,
                                                      std::source_location where,
                                                      DigestAt digest_at = nullptr) {
  observer().touch(
      {.action = action, .label = label, .extent = extent, .where = where, .digest_at = digest_at});
}

template <class T>
class ObservedPlain {
  using Where = std::source_location;

 public:
  explicit ObservedPlain(Label label) : label_(label) {}

  [[nodiscard]] const T& read(Where where = Where::current()) const {
    if (watched()) report_plain(Action::read, label_, {this, 1}, where, digest_at);
    return value_;
  }
  [[nodiscard]] T& write(Where where = Where::current()) {
    if (watched()) report_plain(Action::write, label_, {this, 1}, where, digest_at);
    return value_;
  }

 private:
  static std::uint64_t digest_at(const void* self) {
    return digest(static_cast<const ObservedPlain*>(self)->value_);
  }

  T value_{};
  Label label_;
};

/// Knows whether its value is alive. A dead value keeps its bytes, so using it is only reported.
template <class T>
class ObservedCell {
  static_assert(std::is_trivially_copyable_v<T>);
  using Where = std::source_location;

 public:
  void construct(T&& from, Where where = Where::current()) {
    report(Action::write, where);
    value_ = from;
    alive_.store(true, std::memory_order_relaxed);
  }

  [[nodiscard]] const T& get(Where where = Where::current()) const {
    if (!alive()) fail(use_after_free_kind, {}, "a value is used after it was released");
    report(Action::read, where);
    return value_;
  }

  void destroy(auto last_use, Where where = Where::current()) {
    if (!alive()) return fail(double_free_kind, {}, "a value is released for the second time");
    report(Action::write, where);
    alive_.store(false, std::memory_order_relaxed);
    last_use(value_);
  }

  [[nodiscard]] bool alive() const { return alive_.load(std::memory_order_relaxed); }
  /// For pictures.
  [[nodiscard]] const T& peek() const { return value_; }

 private:
  void report(Action action, Where where) const {
    if (watched()) report_plain(action, {"value"}, {this, 1}, where, digest_at);
  }
  static std::uint64_t digest_at(const void* self) {
    const auto& cell = *static_cast<const ObservedCell*>(self);
    return digest(cell.alive(), cell.value_);
  }

  T value_{};
  std::atomic<bool> alive_{false};
};

}  // namespace ringside::engine
