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

template <class Sync>
class Ring;

namespace detail {

class ReaderPlace;

/// A read() in progress. Its visitor may move, detach or destroy the reader.
struct Batch : Call {
  Batch(Call*& innermost, const void* ring, ReaderPlace& owner, std::size_t most);
  ~Batch();

  ReaderPlace* reader;  ///< Null once a visit has detached it.
  std::size_t limit;
  std::size_t visited = 0;
  Offset after_record{};
};

/// The part of a reader that its batch must keep track of.
class ReaderPlace {
 public:
  [[nodiscard]] bool attached() const { return attached_; }
  /// Still valid after detach(): attach there later to resume.
  [[nodiscard]] Offset position() const { return position_; }

 protected:
  friend Batch;
  template <class Sync>
  friend class ringside::Ring;

  void take_over(ReaderPlace& other) {
    attached_ = std::exchange(other.attached_, false);
    position_ = other.position_;
    batch_ = std::exchange(other.batch_, nullptr);
    if (batch_ != nullptr) batch_->reader = this;
  }

  /// Makes the record that is being visited the last. The barrier stays up until the visit is over.
  void detach_in_batch() {
    attached_ = false;
    position_ = batch_->after_record;
    batch_->limit = 0;
    std::exchange(batch_, nullptr)->reader = nullptr;
  }

  bool attached_ = false;
  Offset position_{};
  Batch* batch_ = nullptr;
};

inline Batch::Batch(Call*& innermost, const void* ring, ReaderPlace& owner, std::size_t most)
    : Call(innermost, ring), reader(&owner), limit(most) {
  owner.batch_ = this;
}

inline Batch::~Batch() {
  if (reader != nullptr) reader->batch_ = nullptr;
}

}  // namespace detail

/// A place among a ring's readers. One thread at a time may use it, and it must not outlive the
/// ring. While it is attached, nothing from its position on is recycled.
template <class OfRing>
class RingReader : public detail::ReaderPlace {
 public:
  RingReader() = default;
  RingReader(RingReader&& other) noexcept : ring_(other.ring_) { take_over(other); }
  // NOLINTNEXTLINE(bugprone-exception-escape): a read lock never throws.
  RingReader& operator=(RingReader&& other) noexcept {
    if (this != &other) {
      detach();
      ring_ = other.ring_;
      take_over(other);
    }
    return *this;
  }
  ~RingReader() { detach(); }  // NOLINT(bugprone-exception-escape)

  /// Calls `visit(const Record&)` on each waiting record, up to `limit`, and returns how many.
  /// If `visit` throws, that record is the next to be read. If it reads from this same reader, it
  /// gets nothing, as the records that wait are this call's.
  std::size_t read(auto&& visit, std::size_t limit = std::numeric_limits<std::size_t>::max()) {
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
    if (batch_ != nullptr) return detach_in_batch();
    if (std::exchange(attached_, false)) ring_->detach(position_);
  }

 private:
  template <class Sync>
  friend class Ring;

  RingReader(OfRing& ring, Offset position) : ring_(&ring) {
    attached_ = true;
    position_ = position;
  }

  OfRing& ring() {
    if (!attached()) throw std::logic_error("this reader is not attached to a ring");
    return *ring_;
  }

  OfRing* ring_ = nullptr;
};

template <class OfRing>
struct RingAttachment {
  AttachResult result;
  RingReader<OfRing> reader{};
  std::uint64_t missed = 0;  ///< Bytes recycled since the saved offset.
};

}  // namespace ringside
