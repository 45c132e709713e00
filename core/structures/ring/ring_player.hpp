#pragma once

#include <chrono>
#include <vector>

#include "model/world.hpp"
#include "structures/ring/checked_ring.hpp"
#include "structures/ring/payload.hpp"

namespace ringside::core {

enum class RingVerb : std::uint8_t {
  write,
  resize,
  attach_oldest,
  attach_newest,
  attach_saved,
  attach_at,
  read,
  wait,
  detach,
  crowd,
};

struct RingCounts {
  std::uint64_t offered = 0;
  std::uint64_t delivered = 0;

  void operator+=(const RingCounts& other) {
    offered += other.offered;
    delivered += other.delivered;
  }
};

/// A thread that writes to a ring or reads it.
template <class Sync, class World>
class RingPlayer final : public Player {
  using Reader = RingReader<CheckedRing<Sync, World>>;

 public:
  RingPlayer(World& world, const Part& part)
      : Player(part, world.seed),
        world_(world),
        is_reader_(part.role != nullptr && part.role->name == "reader") {}

  /// So that each reader that is there from the start gets every message.
  void prepare() override {
    if (!is_reader_) return;
    attach(From::oldest());
    stands = std::exchange(world_.player().stands, {});
  }

  void leave() override {
    activity_ = "detach";
    if (is_reader_ && reader_.attached()) read();
    reader_.detach();
    if (id() == engine::setup_thread) world_.saved_in_setup = saved_;
  }

  /// Where it sleeps, if it is in a wait.
  [[nodiscard]] std::optional<Offset> waiting_at() const {
    return waiting_ ? std::optional(reader_.position()) : std::nullopt;
  }

  RingCounts counts;
  std::vector<Offset> stands;  ///< Where it is counted.
  bool attaching = false;
  std::uint64_t leavings = 0;

 private:
  friend class LogPlayer;

  Outcome play(const std::stop_token& stop) override {
    return is_reader_ ? play_reader(stop) : play_writer();
  }

  Outcome play_writer() {
    if (world_.wanted_capacity != 0) [[unlikely]] {
      activity_ = "resize";
      if (resize(world_.wanted_capacity)) {
        world_.wanted_capacity = 0;
        return Outcome::progress;
      }
    }
    activity_ = "write";
    const std::uint64_t spread = world_.payload_max - world_.payload_min + 1;
    return write(world_.payload_min + random_below(spread)) ? Outcome::progress : Outcome::idle;
  }

  Outcome play_reader(const std::stop_token& stop) {
    if (!reader_.attached()) {
      activity_ = "attach";
      return attach(saved_ ? From::saved(*saved_) : From::oldest()) ? Outcome::progress
                                                                    : Outcome::idle;
    }
    if (world_.resume_every != 0 && ++batches_ > world_.resume_every) {
      activity_ = "detach";
      batches_ = 0;
      detach();
      return Outcome::progress;
    }
    activity_ = "wait";
    if (wait(stop) != WaitResult::ready) return Outcome::idle;
    activity_ = "read";
    read();
    return Outcome::progress;
  }

  void perform(const Operation& operation, const std::stop_token& stop) override {
    switch (static_cast<RingVerb>(operation.verb)) {
      case RingVerb::write: write(operation.number); break;
      case RingVerb::resize: resize(operation.number); break;
      case RingVerb::attach_oldest: attach(From::oldest()); break;
      case RingVerb::attach_newest: attach(From::newest()); break;
      case RingVerb::attach_saved:
        attach(From::saved(saved_.value_or(world_.saved_in_setup.value_or(Offset{}))));
        break;
      case RingVerb::attach_at: attach(From::saved(Offset{operation.number})); break;
      case RingVerb::read: read(); break;
      case RingVerb::wait:
        if (is_attached_to("wait")) RingFacts::note("waited", wait(stop) == WaitResult::ready);
        break;
      case RingVerb::detach: detach(); break;
      case RingVerb::crowd: crowd(operation.number); break;
    }
  }

  bool write(std::size_t size) {
    auto& ring = world_.ring();
    const Offset head = ring.head();
    const Offset at = ring.tail();
    const WriteResult result = ring.write(payload_for(at, size));
    ++counts.offered;
    const std::optional<Offset> barrier = ring.take_barrier_met();
    world_.dropping.reset();
    if (result == WriteResult::written) {
      RingFacts::note("wrote", ring.totals().written, size, at);
    } else if (result == WriteResult::too_large) {
      RingFacts::note("too-large", size);
    } else {
      check_drop(size, head, barrier);
    }
    return result == WriteResult::written;
  }

  void check_drop(std::size_t size, Offset old_head, std::optional<Offset> barrier) {
    auto& ring = world_.ring();
    if (!barrier || ring.tail() + record_size(size) - *barrier < ring.capacity()) {
      return engine::fail(ring_violation("needless-drop"), {},
                          "a message was dropped with no barrier in the way");
    }
    world_.dropping = {size, number(*barrier)};
    if (ring.head() != old_head) {
      engine::fail(ring_violation("history-lost"), Label{"head"},
                   "{} bytes of history were deleted, and the message was dropped all the same",
                   ring.head() - old_head);
    }
    RingFacts::note("dropped", size, *barrier);
  }

  bool resize(std::size_t capacity) {
    const bool resized = world_.ring().resize(capacity) == ResizeResult::resized;
    world_.ring().take_barrier_met();
    resized ? RingFacts::note("resized", capacity) : RingFacts::note("not-resized", capacity);
    return resized;
  }

  bool attach(From from) {
    auto attachment = world_.ring().attach(from);
    if (attachment.result != AttachResult::attached) {
      attachment.result == AttachResult::too_many_readers ? RingFacts::note("too-many-readers")
                                                          : RingFacts::note("not-a-position");
      return false;
    }
    reader_ = std::move(attachment.reader);
    if (attachment.missed > 0) {
      RingFacts::note("resumed", reader_.position(), attachment.missed);
    } else {
      RingFacts::note("attached", reader_.position());
    }
    return true;
  }

  void read() {
    if (!is_attached_to("read")) return;
    const Offset from = reader_.position();
    Offset expected = from;
    const std::size_t count = reader_.read([&](const Record& record) {
      if (record.at != expected || !is_intact(record)) [[unlikely]] {
        engine::fail(ring_violation("bad-message"), Label{"record", number(record.at)},
                     "the message read at offset {} is not the one that was written there",
                     number(expected));
      }
      expected = expected + record_size(record.payload.size());
    });
    counts.delivered += count;
    RingFacts::note("read", count, from, expected);
  }

  bool is_attached_to(std::string_view verb) {
    if (!reader_.attached()) RingFacts::note("not-attached", verb);
    return reader_.attached();
  }

  WaitResult wait(const std::stop_token& stop) {
    waiting_ = true;
    // The engine times a sleep out when nothing else can run, whatever its length.
    const WaitResult result = reader_.wait_for(std::chrono::hours(1), stop);
    waiting_ = false;
    if (result == WaitResult::timed_out && world_.ring().peek_tail() != reader_.position())
      engine::observer().fail(World::lost_wakeup(reader_.position()));
    return result;
  }

  void detach() {
    if (!is_attached_to("detach")) return;
    reader_.detach();
    saved_ = reader_.position();
    RingFacts::note("detached", reader_.position());
  }

  void crowd(std::uint64_t readers) {
    for (std::uint64_t i = 0; i < readers; ++i) {
      auto attachment = world_.ring().attach(From::oldest());
      if (attachment.reader.attached()) crowd_.push_back(std::move(attachment.reader));
    }
    RingFacts::note("crowded", crowd_.size());
  }

  World& world_;
  bool is_reader_;
  bool waiting_ = false;
  std::uint64_t batches_ = 0;
  std::optional<Offset> saved_;
  Reader reader_;
  std::vector<Reader> crowd_;  // they stay until the run ends
};

}  // namespace ringside::core
