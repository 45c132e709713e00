#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ringside/ring/records.hpp>
#include <ringside/sync/parking.hpp>
#include <stdexcept>
#include <stop_token>
#include <utility>

namespace ringside {

enum class WaitResult : std::uint8_t { ready, timed_out, stopped };

/// A place among a ring's readers. One thread at a time may use it, and it must not outlive the
/// ring. While it is attached, nothing from its position on is recycled.
template <class Ring>
class RingReader {
 public:
  RingReader() = default;
  RingReader(RingReader&& other) noexcept
      : ring_(std::exchange(other.ring_, nullptr)), position_(other.position_) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): a read lock never throws.
  RingReader& operator=(RingReader&& other) noexcept {
    if (this != &other) {
      detach();
      ring_ = std::exchange(other.ring_, nullptr);
      position_ = other.position_;
    }
    return *this;
  }
  ~RingReader() { detach(); }  // NOLINT(bugprone-exception-escape)

  [[nodiscard]] bool attached() const { return ring_ != nullptr; }

  /// Still valid after detach(): attach there later to resume.
  [[nodiscard]] Offset position() const { return position_; }

  /// Calls `visit(const Record&)` on each waiting record, up to `limit`, and returns how many.
  /// `visit` must not call into the ring. If it throws, that record is the next to be read.
  template <class Visitor>
  std::size_t read(Visitor&& visit, std::size_t limit = std::numeric_limits<std::size_t>::max()) {
    return ring().read(position_, visit, limit);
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

  /// Does nothing the second time.
  void detach() {
    if (attached()) std::exchange(ring_, nullptr)->detach(position_);
  }

 private:
  friend Ring;
  RingReader(Ring& ring, Offset position) : ring_(&ring), position_(position) {}

  Ring& ring() {
    if (!attached()) throw std::logic_error("this reader is not attached to a ring");
    return *ring_;
  }

  Ring* ring_ = nullptr;
  Offset position_{};
};

}  // namespace ringside
