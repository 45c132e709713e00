/// Shared data that is not atomic, as the Native policy keeps it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <ringside/sync/label.hpp>
#include <utility>

namespace ringside::native {

/// Data that a lock or some other ordering protects.
template <class T>
class Plain {
 public:
  explicit Plain(Label /*unused*/) {}
  [[nodiscard]] const T& read() const { return value_; }
  [[nodiscard]] T& write() { return value_; }

 private:
  T value_{};
};

/// Room for a value whose life its owner begins and ends by hand.
template <class T>
class Cell {
 public:
  Cell() {}            // NOLINT(modernize-use-equals-default): a union needs these spelt out.
  ~Cell() noexcept {}  // NOLINT(modernize-use-equals-default)
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;

  void construct(T&& from) { std::construct_at(&value, std::move(from)); }
  [[nodiscard]] const T& get() const { return value; }
  /// Gives the value to `last_use`, and then ends its life, whatever that throws.
  void destroy(auto last_use) {
    try {
      last_use(value);
    } catch (...) {
      std::destroy_at(&value);
      throw;
    }
    std::destroy_at(&value);
  }

 private:
  union {
    T value;
  };
};

template <class T>
struct Pool {
  [[nodiscard]] T* allocate() { return new T; }
  void free(T* object) { delete object; }
};

/// A total that one thread at a time adds to and any may read. It orders nothing.
class Tally {
 public:
  void add(std::uint64_t amount = 1) { total_.store(get() + amount, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t get() const { return total_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> total_{0};
};

}  // namespace ringside::native
