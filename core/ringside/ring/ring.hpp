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
#include <utility>

namespace ringside {

template <class Sync = Native, class Derived = void>
class Ring {
 public:
  static constexpr unsigned max_readers = 255;
  static constexpr std::size_t min_capacity = 1 + record_size(0);

  using Reader = RingReader<Ring>;
  struct Attachment {
    AttachResult result;
    Reader reader{};
    std::uint64_t missed = 0;  ///< Bytes recycled since the saved offset.
  };

  explicit Ring(std::size_t capacity, Guard guard = Guard::cas)
      : guard_(guard), storage_(allocate(capacity)), bytes_({storage_.get(), capacity}) {
    bytes_[Offset{0}] = 0;
  }
  /// Inside a read(), this detaches that reader. The record lasts until its visit is over.
  ~Ring() {
    detail::Call call(Sync::innermost_call(), this);
    for (auto* outer = call.enclosing(); outer != nullptr; outer = outer->enclosing()) {
      if (Reader* reader = static_cast<Batch*>(outer)->reader) reader->detach();
    }
    call.destroy_enclosing(storage_);
  }

  /// Writes the pieces as one message.
  WriteResult write(std::span<const Bytes> pieces) {
    if (guard_ == Guard::cas) return append(pieces);
    const auto writing = lock_.exclusive_unless_circular();
    return writing ? append(pieces) : WriteResult::would_wait_for_itself;
  }
  WriteResult write(std::initializer_list<Bytes> pieces) { return write(std::span(pieces)); }
  [[gnu::flatten]] WriteResult write(Bytes payload) { return write(std::span(&payload, 1)); }
  WriteResult write(std::string_view text) { return write(std::as_bytes(std::span(text))); }

  /// Keeps contents, counts and offsets. Shrinking deletes old records as a write would.
  ResizeResult resize(std::size_t capacity) {
    auto storage = allocate(capacity);
    const auto writing = lock_.exclusive_unless_circular();
    if (!writing) return ResizeResult::would_wait_for_itself;
    if (!make_room(0, capacity)) return ResizeResult::barrier_in_the_way;
    const CircularBytes resized({storage.get(), capacity});
    const SplitBytes kept = bytes_.slice(writer_.head, used());
    Sync::reads({"contents", capacity}, kept);
    resized.copy_in(resized.copy_in(writer_.head, kept.first), kept.second);
    storage_.swap(storage);
    bytes_ = resized;
    return ResizeResult::resized;
  }

  /// A saved offset behind the head resumes at the head, and says how much was missed.
  [[nodiscard]] Attachment attach(From from) {
    if (!self().take_place()) return {AttachResult::too_many_readers};
    const std::optional<Offset> position = stand(from);
    if (!position) {
      give_up_place();
      return {AttachResult::not_a_position};
    }
    const std::uint64_t missed = from.kind == From::Kind::saved ? *position - from.offset : 0;
    return {AttachResult::attached, Reader(*this, *position), missed};
  }

  /// For the writer's thread.
  [[nodiscard]] std::size_t capacity() const { return bytes_.capacity(); }

  [[nodiscard]] RingTotals totals() const {
    return {writer_.written.get(), writer_.dropped.get(), writer_.too_large.get()};
  }

 protected:
  friend Reader;
  using Batch = typename Reader::Batch;
  using Self = MostDerived<Derived, Ring>;
  Self& self() { return static_cast<Self&>(*this); }

  static constexpr std::size_t most_slack = 4096;

  static auto count_at(Offset at, std::uint8_t& byte) {
    return Sync::atomic_byte({"count", number(at)}, byte);
  }
  auto count_at(Offset at) { return count_at(at, bytes_[at]); }

  // The writer's steps.

  WriteResult append(std::span<const Bytes> pieces) {
    std::uint64_t length = 0;
    for (const Bytes piece : pieces) length += piece.size();
    const std::uint64_t size = record_size(length);
    if (size >= capacity()) {
      writer_.too_large.add();
      return WriteResult::too_large;
    }
    if (!make_room(size, capacity())) {
      writer_.dropped.add();
      return WriteResult::dropped;
    }
    self().publish(copy_record(length, pieces));
    waiters_.wake_all();
    return WriteResult::written;
  }

  /// Deletes old records until `size` more bytes fit in `capacity`, or else deletes nothing.
  bool make_room(std::uint64_t size, std::size_t capacity) {
    if (used() + size <= capacity) return true;
    const Offset goal = writer_.head + (used() + size - capacity);
    const Offset enough = goal + slack(capacity);
    for (;;) {
      if (guard_ == Guard::cas) clear_head_flags();
      const Offset reached = self().scan(goal, enough);
      if (reached < goal) return false;
      if (self().move_head(reached)) return true;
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
  [[gnu::noinline, gnu::flatten]] Offset scan(Offset goal, Offset enough) {
    const Offset tail = writer_.tail;
    Offset at = writer_.head;
    const std::uint64_t looked_at = enough - at + varint::max_size;  // the last RC, and its length
    return bytes_.with_stretch(at, looked_at, [=, this](auto bytes) mutable {
      while (at < enough && !self().is_barrier(at, bytes[at])) {
        const auto record = bounds_at(bytes, at, tail);
        if (!record || (record->next > enough && at >= goal)) break;
        at = record->next;
      }
      return at;
    });
  }

  bool is_barrier(Offset at, std::uint8_t& byte) {
    // Acquire pairs with lower_count(): whoever stood here has finished with the record.
    return count_at(at, byte).load(std::memory_order_acquire) != 0;
  }

  /// Fails if a reader has attached since the flags were cleared, as the scan may have missed it.
  bool move_head(Offset to) {
    auto clean = head_word::of(writer_.head);
    if (guard_ == Guard::rwlock) {
      head_.store(head_word::of(to), std::memory_order_relaxed);
      // Release pairs with head_when_not_busy(): whoever sees this head sees a tail no older.
      // Explore cannot see this, as its loads are never stale.
    } else if (!head_.compare_exchange_strong(clean, head_word::of(to), std::memory_order_release,
                                              std::memory_order_relaxed)) {
      return false;
    }
    writer_.head = to;
    return true;
  }

  /// Fills in the length, the payload and a zero RC beyond the tail. Returns where that RC is.
  Offset copy_record(std::uint64_t length, std::span<const Bytes> pieces) {
    Offset at = writer_.tail + 1;
    prefetch_beyond(at);
    return bytes_.with_stretch(at, record_size(length), [&](auto bytes) {
      Sync::writes({"record", number(writer_.tail)}, bytes.slice(at, record_size(length)));
      varint::encode(length, [&](std::uint8_t byte) { bytes[std::exchange(at, at + 1)] = byte; });
      for (const Bytes piece : pieces) at = bytes.copy_in(at, piece);
      bytes[at] = 0;
      return at;
    });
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
      // Explore cannot see this, as its loads are never stale.
      if (readers_.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire)) return true;
    }
    return false;
  }

  void give_up_place() {
    // Release pairs with take_place(). Explore cannot see this, as its loads are never stale.
    readers_.fetch_sub(1, std::memory_order_release);
  }

  /// Chooses a position and raises its RC, while the head cannot move.
  std::optional<Offset> stand(From from) {
    const auto reading = lock_.shared();
    const Offset head = self().freeze_head();
    const std::optional<Offset> position = choose_position(from, head);
    if (position) self().raise_count(*position);
    self().thaw_head();
    return position;
  }

  Offset freeze_head() {
    if (guard_ == Guard::rwlock) return head_word::offset(head_.load(std::memory_order_relaxed));
    for (;;) {
      auto seen = head_when_not_busy();
      const auto frozen = seen | head_word::busy | head_word::dirty;
      if (head_.compare_exchange_weak(seen, frozen, std::memory_order_relaxed)) {
        return head_word::offset(seen);
      }
    }
  }

  void thaw_head() {
    // Release pairs with head_when_not_busy(): the writer's next scan sees the RC that we raised,
    // and does not overwrite the lengths that we walked over.
    if (guard_ == Guard::cas) head_.fetch_and(~head_word::busy, std::memory_order_release);
  }

  std::optional<Offset> choose_position(From from, Offset head) {
    if (from.kind == From::Kind::oldest) return head;
    const Offset tail = published_tail();
    if (from.kind == From::Kind::newest) return tail;
    return self().find_saved(from.offset, head, tail);
  }

  /// Only a walk from the head can tell an RC from a byte of payload.
  std::optional<Offset> find_saved(Offset saved, Offset head, Offset tail) {
    if (saved <= head) return head;
    if (saved > tail) return std::nullopt;
    Offset at = head;
    self().read_records(at, tail, [&] { return at < saved; }, [](const Record&) {});
    return at == saved ? std::optional(at) : std::nullopt;
  }

  template <class Visitor>
  std::size_t read(Reader& reader, Visitor& visit, std::size_t limit) {
    Batch batch(Sync::innermost_call(), *this, reader, limit);
    auto reading = lock_.shared();
    const detail::Holding holding(batch, &lock_, reading);
    const Offset tail = published_tail();
    const Offset from = reader.position_;
    Offset at = from;
    std::size_t visited = 0;
    try {
      self().read_records(
          at, tail, [&] { return visited < batch.limit; },
          [&](const Record& record) {
            batch.after_record = record.next;
            visit(record);
            ++visited;
          });
    } catch (...) {
      if (!batch.is_destroyed()) end_batch(batch, from, at);
      throw;
    }
    if (!batch.is_destroyed()) end_batch(batch, from, at);
    return visited;
  }

  template <class Wanted, class Visit>
  void read_records(Offset& at, Offset tail, Wanted wanted, Visit visit) {
    const CircularBytes bytes = bytes_;  // as a visit may destroy the ring
    visit_records(bytes, at, tail, wanted, [&](const Record& record) {
      Sync::reads({"record", number(at)}, bytes.slice(at + 1, record.next - at - 1));
      visit(record);
    });
  }

  void end_batch(Batch& batch, Offset from, Offset to) {
    if (batch.reader == nullptr) {  // it was detached by a visit
      self().lower_count(from);
      give_up_place();
    } else if (to != from) {  // An empty batch moves nothing: raising an RC of 255 would wrap it.
      self().move_barrier(from, to);
      batch.reader->position_ = to;
    }
  }

  /// The new barrier goes up before the old one comes down, so that there always is one.
  void move_barrier(Offset from, Offset to) {
    self().raise_count(to);
    self().lower_count(from);
  }

  void raise_count(Offset at) {
    // Relaxed: the release that lets the writer come this far follows, and carries this with it.
    count_at(at).fetch_add(1, std::memory_order_relaxed);
  }

  void lower_count(Offset at) {
    // Release pairs with is_barrier(): our reads end before the writer reuses the bytes.
    count_at(at).fetch_sub(1, std::memory_order_release);
  }

  WaitResult wait(Offset position, Deadline deadline, const std::stop_token& stop) {
    while (tail_.load(std::memory_order_relaxed) == position) {
      // Inside a read() we hold the read lock, which keeps that writer from writing.
      if (guard_ == Guard::rwlock && detail::Call::into(this, Sync::innermost_call())) {
        return WaitResult::would_wait_for_itself;
      }
      if (!self().sleep_at(position, deadline, stop)) {
        return stop.stop_requested() ? WaitResult::stopped : WaitResult::timed_out;
      }
    }
    return WaitResult::ready;
  }

  /// Returns false if the time ran out or a stop was requested.
  bool sleep_at(Offset position, Deadline deadline, const std::stop_token& stop) {
    const auto ticket = waiters_.join();
    // seq_cst pairs with publish(): either we see its tail, or it sees us among the waiters.
    // Explore cannot see this, as its loads are never stale.
    if (tail_.load(std::memory_order_seq_cst) != position) return true;
    return waiters_.sleep(ticket, deadline, stop);
  }

  /// The RC comes down before the place is given up, or 256 readers could be counted at once.
  void detach(Offset position) {
    auto reading = lock_.shared();
    self().lower_count(position);
    reading.unlock();
    give_up_place();
  }

  // Steps that both sides take.

  std::uint64_t head_when_not_busy() {
    const auto is_busy = [](std::uint64_t word) { return (word & head_word::busy) != 0; };
    for (;;) {
      // Acquire pairs with thaw_head() and move_head().
      const auto seen = head_.load(std::memory_order_acquire);
      if (!is_busy(seen)) return seen;
      Sync::wait_to_retry({"busy"},
                          [&] { return !is_busy(head_.load(std::memory_order_relaxed)); });
    }
  }

  Offset published_tail() {
    return tail_.load(std::memory_order_acquire);  // pairs with publish()
  }

  /// A hint, which changes nothing but speed. It takes back from the readers' cores the lines that
  /// the next scan will walk, and again those soon to be written, which a reader's core may fetch
  /// unasked. In a small ring they would often be lines that a reader still needs.
  void prefetch_beyond(Offset tail) {
    constexpr std::size_t in_transit = 1024;  // what is written while a cache line travels
    constexpr std::size_t next_scan = most_slack + 2 * in_transit;
    if (capacity() < 5 * next_scan) return;
    const StraightBytes ahead = bytes_.until_wrap(tail);
    ahead.will_write_at(tail + in_transit);
    ahead.will_write_at(tail + next_scan);
  }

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
