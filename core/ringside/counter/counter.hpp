/// A number that many threads add to: the smallest shared structure there is.
///
/// Adding is a read and a write, and another thread can come between them. The three methods are
/// three answers to that. Where speed matters, use std::atomic's fetch_add.
#pragma once

#include <atomic>
#include <cstdint>
#include <ringside/sync.hpp>

namespace ringside {

enum class Method : std::uint8_t {
  plain,   ///< No answer at all. It loses updates.
  locked,  ///< Nobody can come between.
  cas,     ///< If somebody did, try again.
};

/// The count orders no other data, so relaxed is enough throughout.
template <class Sync = Native>
class SharedCounter {
 public:
  explicit SharedCounter(Method method = Method::cas) : method_(method) {}

  void increment(this auto& self) {
    switch (self.method_) {
      case Method::plain: return self.read_and_write();
      case Method::locked: return self.increment_locked();
      case Method::cas: return self.increment_by_cas();
    }
  }

  [[nodiscard]] std::uint64_t read() const { return count_.load(std::memory_order_relaxed); }

 protected:
  void read_and_write(this auto& self) {
    const std::uint64_t seen = self.read();
    self.count_.store(seen + 1, std::memory_order_relaxed);
  }

  void increment_locked(this auto& self) {
    const auto locked = self.lock_.exclusive();
    self.read_and_write();
  }

  void increment_by_cas(this auto& self) {
    for (;;) {
      std::uint64_t seen = self.read();
      // It writes only if the count is still what we read.
      if (self.count_.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed)) return;
    }
  }

  const Method method_;
  alignas(cache_line) typename Sync::template Atomic<std::uint64_t> count_{{"the count"}};
  typename Sync::SpinLock lock_{{"lock"}};
};

}  // namespace ringside
