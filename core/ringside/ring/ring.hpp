/// A circular buffer of disposable messages: one writer, up to 255 readers, and every reader sees
/// every message.
///
///      head                 a reader                tail
///       v                    v                       v
///      [0][length][payload] [1][length][payload]    [0] . . . free . . .
///                            ^ a barrier
///
/// A reader count (RC) above zero is a barrier: nothing from it to the tail may be recycled. The
/// writer never waits for a slow reader. If a barrier keeps it from making room, it drops the
/// message and counts the drop.
///
/// write() and resize() belong to one thread at a time. Any thread may attach().
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ringside/ring/reader.hpp>
#include <ringside/ring/records.hpp>
#include <ringside/ring/types.hpp>
#include <ringside/sync.hpp>
#include <ringside/sync/waiters.hpp>
#include <span>
#include <stdexcept>
#include <string_view>

namespace ringside {

template <class Sync = Native>
class Ring {
 public:
  static constexpr unsigned max_readers = 255;
  static constexpr std::size_t min_capacity = 1 + record_size(0);

  using Reader = RingReader<Ring>;
  using Attachment = RingAttachment<Ring>;

  explicit Ring(std::size_t capacity, Guard guard = Guard::cas)
      : guard_(guard), storage_(allocate(capacity)), bytes_({storage_.get(), capacity}) {
    bytes_[Offset{0}] = 0;
  }
  /// Inside a read(), this detaches that reader. The record lasts until its visit is over.
  ~Ring() {
    detail::Call call(Sync::innermost_call(), this);
    for (auto* outer = call.enclosing(); outer != nullptr; outer = outer->enclosing()) {
      if (auto* reader = static_cast<detail::Batch*>(outer)->reader) reader->detach_in_batch();
    }
    call.destroy_enclosing(storage_);
  }

  /// Writes the pieces as one message.
  WriteResult write(this auto& self, std::span<const Bytes> pieces) {
    if (self.guard_ == Guard::cas) return self.append(pieces);
    const auto writing = self.lock_.exclusive_unless_circular();
    return writing ? self.append(pieces) : WriteResult::would_wait_for_itself;
  }
  WriteResult write(this auto& self, std::initializer_list<Bytes> pieces) {
    return self.write(std::span(pieces));
  }
  [[gnu::flatten]] WriteResult write(this auto& self, Bytes payload) {
    return self.write(std::span<const Bytes>(&payload, 1));
  }
  WriteResult write(this auto& self, std::string_view text) {
    return self.write(std::as_bytes(std::span(text)));
  }

  /// Keeps contents, counts and offsets. Shrinking deletes old records as a write would.
  ResizeResult resize(this auto& self, std::size_t capacity) {
    auto storage = allocate(capacity);
    const auto writing = self.lock_.exclusive_unless_circular();
    if (!writing) return ResizeResult::would_wait_for_itself;
    if (!self.make_room(0, capacity)) return ResizeResult::barrier_in_the_way;
    self.move_contents(storage, capacity);
    return ResizeResult::resized;
  }

  /// A saved offset behind the head resumes at the head, and says how much was missed.
  template <class Self>
  [[nodiscard]] RingAttachment<Self> attach(this Self& self, From from) {
    if (!self.take_place()) return {AttachResult::too_many_readers};
    const std::optional<Offset> position = self.stand(from);
    if (!position) {
      self.give_up_place();
      return {AttachResult::not_a_position};
    }
    const std::uint64_t missed = from.kind == From::Kind::saved ? *position - from.offset : 0;
    return {AttachResult::attached, RingReader<Self>(self, *position), missed};
  }

  /// For the writer's thread.
  [[nodiscard]] std::size_t capacity() const { return bytes_.capacity(); }

  [[nodiscard]] RingTotals totals() const {
    return {writer_.written.get(), writer_.dropped.get(), writer_.too_large.get()};
  }

 protected:
  template <class OfRing>
  friend class RingReader;

  static constexpr std::size_t most_slack = 4096;

  auto count_at(Offset at) { return Sync::atomic_byte({"count", number(at)}, bytes_[at]); }

  // The writer's steps.

  WriteResult append(this auto& self, std::span<const Bytes> pieces) {
    const std::uint64_t size = record_size(length_of(pieces));
    if (size >= self.capacity()) {
      self.writer_.too_large.add();
      return WriteResult::too_large;
    }
    if (!self.make_room(size, self.capacity())) {
      self.writer_.dropped.add();
      return WriteResult::dropped;
    }
    self.copy_record(pieces, size);
    self.publish(self.writer_.tail + size);
    self.waiters_.wake_all();
    return WriteResult::written;
  }

  /// Deletes old records until `size` more bytes fit in `capacity`, or else deletes nothing.
  bool make_room(this auto& self, std::uint64_t size, std::size_t capacity) {
    if (self.used() + size <= capacity) return true;
    const Offset goal = self.writer_.head + (self.used() + size - capacity);
    const Offset enough = goal + self.slack(capacity);
    for (;;) {
      if (self.guard_ == Guard::cas) self.clear_head_flags();
      const Offset reached = self.scan(goal, enough);
      if (reached < goal) return false;
      if (self.move_head(reached)) return true;
    }
  }

  /// Freeing a little more than is needed spreads the cost of the CAS over several writes.
  [[nodiscard]] std::size_t slack(std::size_t capacity) const {
    return guard_ == Guard::cas ? std::min(capacity / 64, most_slack) : 0;
  }

  /// Waits out a reader that is attaching, and clears DIRTY, so that the next one shows.
  void clear_head_flags() {
    for (;;) {
      auto seen = head_when_not_busy();
      if ((seen & head_word::dirty) == 0) return;
      const auto clean = seen & ~head_word::dirty;
      // Acquire pairs with thaw_head(): another reader may have come and gone since the load.
      if (head_.compare_exchange_weak(seen, clean, std::memory_order_acquire)) return;
    }
  }

  /// How far the head could go: to `goal`, and on towards `enough`, unless a barrier comes first.
  [[gnu::noinline]] Offset scan(this auto& self, Offset goal, Offset enough) {
    const Offset tail = self.writer_.tail;
    Offset at = self.writer_.head;
    while (at < enough && !self.is_barrier(at)) {
      const auto record = bounds_at(self.bytes_, at, tail);
      if (!record) break;                              // We have come to the tail.
      if (at >= goal && record->next > enough) break;  // This one need not go.
      at = record->next;
    }
    return at;
  }

  bool is_barrier(Offset at) {
    // Acquire pairs with lower_count(): whoever stood here has finished with the record.
    return count_at(at).load(std::memory_order_acquire) != 0;
  }

  /// Fails if a reader has attached since the flags were cleared, as the scan may have missed it.
  bool move_head(Offset to) {
    auto clean = head_word::of(writer_.head);
    if (guard_ == Guard::rwlock) {
      head_.store(head_word::of(to), std::memory_order_relaxed);
      // Release pairs with head_when_not_busy(): whoever sees this head sees a tail no older.
    } else if (!head_.compare_exchange_strong(clean, head_word::of(to), std::memory_order_release,
                                              std::memory_order_relaxed)) {
      return false;
    }
    writer_.head = to;
    return true;
  }

  /// No reader looks beyond the tail, so plain writes will do.
  void copy_record(std::span<const Bytes> pieces, std::uint64_t size) {
    Sync::writes({"record", number(writer_.tail)}, bytes_.slice(writer_.tail + 1, size));
    bytes_.will_write_beyond(writer_.tail, most_slack);
    put_record(bytes_, writer_.tail, pieces);
  }

  void move_contents(std::unique_ptr<std::uint8_t[]>& storage, std::size_t capacity) {
    const CircularBytes resized({storage.get(), capacity});
    const SplitBytes kept = bytes_.slice(writer_.head, used());
    Sync::reads({"contents", capacity}, kept);
    resized.copy_in(resized.copy_in(writer_.head, kept.first), kept.second);
    storage_.swap(storage);
    bytes_ = resized;
  }

  void publish(Offset tail) {
    // Its release pairs with published_tail(): whoever sees this tail sees the record.
    // seq_cst, as we go on to load the waiters while a reader in sleep_at() does the reverse.
    tail_.store(tail, std::memory_order_seq_cst);
    writer_.tail = tail;
    writer_.written.add();
  }

  // A reader's steps.

  /// An RC is one byte, so a 256th reader could wrap it to zero.
  bool take_place() {
    auto seen = readers_.load(std::memory_order_relaxed);
    while (seen < max_readers) {
      // Acquire pairs with give_up_place(): the last user's RC is lowered before ours is raised.
      if (readers_.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire)) return true;
    }
    return false;
  }

  void give_up_place() {
    // Release pairs with take_place().
    readers_.fetch_sub(1, std::memory_order_release);
  }

  /// Chooses a position and raises its RC, while the head cannot move.
  std::optional<Offset> stand(this auto& self, From from) {
    const auto reading = self.lock_.shared();
    const Offset head = self.freeze_head();
    const std::optional<Offset> position = self.choose_position(from, head);
    if (position) self.raise_count(*position);
    self.thaw_head();
    return position;
  }

  Offset freeze_head() {
    if (guard_ == Guard::rwlock) return head_word::offset(head_.load(std::memory_order_relaxed));
    for (;;) {
      auto seen = head_when_not_busy();
      const auto frozen = seen | head_word::busy | head_word::dirty;
      if (head_.compare_exchange_weak(seen, frozen, std::memory_order_relaxed))
        return head_word::offset(seen);
    }
  }

  void thaw_head() {
    // Release pairs with head_when_not_busy(): the writer's next scan sees the RC that we raised,
    // and does not overwrite the lengths that we walked over.
    if (guard_ == Guard::cas) head_.fetch_and(~head_word::busy, std::memory_order_release);
  }

  std::optional<Offset> choose_position(this auto& self, From from, Offset head) {
    if (from.kind == From::Kind::oldest) return head;
    const Offset tail = self.published_tail();
    if (from.kind == From::Kind::newest) return tail;
    return self.find_saved(from.offset, head, tail);
  }

  /// Only a walk from the head can tell an RC from a byte of payload.
  std::optional<Offset> find_saved(this auto& self, Offset saved, Offset head, Offset tail) {
    if (saved <= head) return head;
    if (saved > tail) return std::nullopt;
    Offset at = head;
    self.read_records(at, tail, [&] { return at < saved; }, [](const Record&) {});
    return at == saved ? std::optional(at) : std::nullopt;
  }

  std::size_t read(this auto& self, detail::ReaderPlace& reader, auto& visit, std::size_t limit) {
    detail::Batch batch(Sync::innermost_call(), self.address(), reader, limit);
    auto reading = self.lock_.shared();
    const detail::Holding holding(batch, &self.lock_, reading);
    const Offset tail = self.published_tail();
    const Offset from = reader.position();
    Offset at = from;
    // However the visits end, the barrier moves past those that were finished.
    batch.run_then([&] { self.visit_batch(batch, at, tail, visit); },
                   [&] { self.end_batch(batch, from, at); });
    return batch.visited;
  }

  void visit_batch(this auto& self, detail::Batch& batch, Offset& at, Offset tail, auto& visit) {
    const auto wants_more = [&] { return batch.visited < batch.limit; };
    self.read_records(at, tail, wants_more, [&](const Record& record) {
      batch.after_record = record.next;
      visit(record);
      ++batch.visited;
    });
  }

  void read_records(Offset& at, Offset tail, auto wanted, auto visit) {
    const CircularBytes bytes = bytes_;  // as a visit may destroy the ring
    visit_records(bytes, at, tail, wanted, [&](const Record& record) {
      Sync::reads({"record", number(at)}, bytes.slice(at + 1, record.next - at - 1));
      visit(record);
    });
  }

  void end_batch(this auto& self, detail::Batch& batch, Offset from, Offset to) {
    if (batch.reader == nullptr) {  // it was detached by a visit
      self.lower_count(from);
      self.give_up_place();
    } else if (to != from) {  // An empty batch moves nothing: raising an RC of 255 would wrap it.
      self.move_barrier(from, to);
      batch.reader->position_ = to;
    }
  }

  /// The new barrier goes up before the old one comes down, so that there always is one.
  void move_barrier(this auto& self, Offset from, Offset to) {
    self.raise_count(to);
    self.lower_count(from);
  }

  void raise_count(Offset at) {
    // Relaxed: the release that lets the writer come this far follows, and carries this with it.
    count_at(at).fetch_add(1, std::memory_order_relaxed);
  }

  void lower_count(Offset at) {
    // Release pairs with is_barrier(): our reads end before the writer reuses the bytes.
    count_at(at).fetch_sub(1, std::memory_order_release);
  }

  WaitResult wait(this auto& self, Offset position, Deadline deadline,
                  const std::stop_token& stop) {
    while (self.tail_.load(std::memory_order_relaxed) == position) {
      // Inside a read() we hold the read lock, which keeps that writer from writing.
      if (self.guard_ == Guard::rwlock &&
          detail::Call::into(self.address(), Sync::innermost_call())) {
        return WaitResult::would_wait_for_itself;
      }
      if (!self.sleep_at(position, deadline, stop))
        return stop.stop_requested() ? WaitResult::stopped : WaitResult::timed_out;
    }
    return WaitResult::ready;
  }

  /// Returns false if the time ran out or a stop was requested.
  bool sleep_at(Offset position, Deadline deadline, const std::stop_token& stop) {
    const auto ticket = waiters_.join();
    // seq_cst pairs with publish(): either we see its tail, or it sees us among the waiters.
    if (tail_.load(std::memory_order_seq_cst) != position) return true;
    return waiters_.sleep(ticket, deadline, stop);
  }

  /// The RC comes down before the place is given up, or 256 readers could be counted at once.
  void detach(this auto& self, Offset position) {
    auto reading = self.lock_.shared();
    self.lower_count(position);
    reading.unlock();
    self.give_up_place();
  }

  // Steps that both sides take.

  std::uint64_t head_when_not_busy() {
    const auto is_busy = [](std::uint64_t word) { return (word & head_word::busy) != 0; };
    for (;;) {
      // Acquire pairs with thaw_head() and move_head().
      const auto seen = head_.load(std::memory_order_acquire);
      if (!is_busy(seen)) return seen;
      Sync::wait_until({"busy"}, [&] { return !is_busy(head_.load(std::memory_order_relaxed)); });
    }
  }

  Offset published_tail() {
    return tail_.load(std::memory_order_acquire);  // pairs with publish()
  }

  [[nodiscard]] const void* address() const { return this; }
  [[nodiscard]] std::uint64_t used() const { return writer_.tail - writer_.head + 1; }

  static std::unique_ptr<std::uint8_t[]> allocate(std::size_t capacity) {
    if (capacity < min_capacity) throw std::invalid_argument("a ring needs at least 3 bytes");
    return std::make_unique_for_overwrite<std::uint8_t[]>(capacity);
  }

  // Changed only by resize(), under the write lock.
  const Guard guard_;
  std::unique_ptr<std::uint8_t[]> storage_;
  CircularBytes bytes_;

  // The writer's own. It alone moves the head and the tail, so it need never load them.
  struct alignas(cache_line) {
    Offset head{};
    Offset tail{};
    typename Sync::Tally written, dropped, too_large;
  } writer_;

  alignas(cache_line) typename Sync::template Atomic<std::uint64_t> head_{{"head"}};
  alignas(cache_line) typename Sync::template Atomic<Offset> tail_{{"tail"}};
  alignas(cache_line) Waiters<Sync> waiters_;
  // Under the cas guard only resize() takes it exclusively.
  alignas(cache_line) typename Sync::SharedLock lock_{{"read-write lock"}};
  typename Sync::template Atomic<unsigned> readers_{{"readers"}};
};

}  // namespace ringside
