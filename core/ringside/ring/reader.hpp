#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ringside/ring/records.hpp>
#include <ringside/ring/types.hpp>
#include <ringside/sync/call.hpp>
#include <ringside/sync/parking.hpp>
#include <stdexcept>
#include <stop_token>
#include <utility>

namespace ringside {

/// A place among a ring's readers. One thread at a time may use it, and it must not outlive the
/// ring. While it is attached, nothing from its position on is recycled.
template <class Ring>
class RingReader {
 public:
  RingReader() = default;
  RingReader(RingReader&& other) noexcept { take_over(other); }
  // NOLINTNEXTLINE(bugprone-exception-escape): a read lock never throws.
  RingReader& operator=(RingReader&& other) noexcept {
    if (this != &other) {
      detach();
      take_over(other);
    }
    return *this;
  }
  ~RingReader() { detach(); }  // NOLINT(bugprone-exception-escape)

  [[nodiscard]] bool attached() const { return ring_ != nullptr; }

  /// Still valid after detach(): attach there later to resume.
  [[nodiscard]] Offset position() const { return position_; }

  /// Calls `visit(const Record&)` on each waiting record, up to `limit`, and returns how many.
  /// If `visit` throws, that record is the next to be read. If it reads from this same reader, it
  /// gets nothing, as the records that wait are this call's.
  template <class Visitor>
  std::size_t read(Visitor&& visit, std::size_t limit = std::numeric_limits<std::size_t>::max()) {
    return batch_ != nullptr ? 0 : ring().read(*this, visit, limit);
  }

  /// Sleeps until there is a record to read.
  template <class Rep, class Period>
  WaitResult wait_for(std::chrono::duration<Rep, Period> timeout,
                      const std::stop_token& stop = {}) {
    return ring().wait(position_, deadline_after(timeout), stop);
  }
  WaitResult wait(const std::stop_token& stop = {}) {
    return ring().wait(position_, no_deadline, stop);
  }

  /// Does nothing the second time. Inside read(), the record that is being visited is the last.
  void detach() {
    if (!attached()) return;
    Ring& ring = *std::exchange(ring_, nullptr);
    if (batch_ == nullptr) return ring.detach(position_);
    // The barrier stays up until the visit is over.
    position_ = batch_->after_record;
    batch_->limit = 0;
    std::exchange(batch_, nullptr)->reader = nullptr;
  }

 private:
  friend Ring;
  RingReader(Ring& ring, Offset position) : ring_(&ring), position_(position) {}

  /// A read() in progress. Its visitor may move, detach or destroy the reader.
  struct Batch : detail::Call {
    Batch(Call*& innermost, Ring& ring, RingReader& owner, std::size_t most)
        : Call(innermost, &ring), reader(&owner), limit(most) {
      owner.batch_ = this;
    }
    ~Batch() {
      if (reader != nullptr) reader->batch_ = nullptr;
    }

    RingReader* reader;
    std::size_t limit;
    Offset after_record{};
  };

  void take_over(RingReader& other) {
    ring_ = std::exchange(other.ring_, nullptr);
    position_ = other.position_;
    batch_ = std::exchange(other.batch_, nullptr);
    if (batch_ != nullptr) batch_->reader = this;
  }

  Ring& ring() {
    if (!attached()) throw std::logic_error("this reader is not attached to a ring");
    return *ring_;
  }

  Ring* ring_ = nullptr;
  Offset position_{};
  Batch* batch_ = nullptr;
};

}  // namespace ringside
