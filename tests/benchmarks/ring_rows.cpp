#include <boost/lockfree/spsc_queue.hpp>
#include <deque>
#include <format>

#include "structures/ring/ring_workload.hpp"
#include "tests/benchmarks/bench.hpp"

namespace ringside::bench {

namespace {

using core::RingLoad;

/// A queue of bytes for each reader. A message goes in with one push, and a reader pops in bulk.
class SpscChannel {
 public:
  using Length = std::uint32_t;

  explicit SpscChannel(const RingLoad& load) : frame_(sizeof(Length) + load.payload_max) {
    for (std::size_t i = 0; i < load.readers; ++i) lanes_.emplace_back(load);
  }

  bool write(Bytes payload) {
    const std::size_t size = sizeof(Length) + payload.size();
    for (Lane& lane : lanes_) {
      // The room is looked up only when the last known room runs out.
      if (lane.room < size) lane.room = lane.queue.write_available();
      if (lane.room < size) return false;
    }
    const auto length = static_cast<Length>(payload.size());
    std::memcpy(frame_.data(), &length, sizeof length);
    std::memcpy(frame_.data() + sizeof length, payload.data(), payload.size());
    for (Lane& lane : lanes_) lane.room -= lane.queue.push(frame_.data(), size);
    return true;
  }

  template <class Visit>
  std::size_t read(std::size_t reader, Visit visit) {
    Lane& lane = lanes_[reader];
    std::size_t messages = 0;
    for (bool more = true; more;) {
      const std::size_t end = lane.kept + lane.queue.pop(lane.buffer.data() + lane.kept,
                                                         lane.buffer.size() - lane.kept);
      more = end == lane.buffer.size();
      std::size_t at = 0;
      for (Length length = 0; end - at >= sizeof length; at += sizeof length + length, ++messages) {
        std::memcpy(&length, lane.buffer.data() + at, sizeof length);
        if (end - at - sizeof length < length) break;
        visit(Bytes(lane.buffer.data() + at + sizeof length, length));
      }
      lane.kept = end - at;
      std::memmove(lane.buffer.data(), lane.buffer.data() + at, lane.kept);
    }
    return messages;
  }

 private:
  struct Lane {
    explicit Lane(const RingLoad& load)
        : queue(load.capacity), buffer((16 << 10) + 2 * load.payload_max) {}
    boost::lockfree::spsc_queue<std::byte> queue;
    alignas(cache_line) std::size_t room = 0;
    alignas(cache_line) std::vector<std::byte> buffer;
    std::size_t kept = 0;
  };

  std::vector<std::byte> frame_;
  std::deque<Lane> lanes_;
};

template <class Channel, class... Extra>
Tunings tunings_of(RingLoad load, Extra... extra) {
  return for_each_idling([=](core::Idling idling, std::chrono::nanoseconds duration) {
    RingLoad tuned = load;
    tuned.idling = idling;
    Channel channel(tuned, extra...);
    return time_ring(channel, tuned, duration);
  });
}

}  // namespace

void add_ring_rows(Rows& rows) {
  const auto add = [&rows](const std::string& name, RingLoad load, Guard guard = Guard::cas,
                           int rounds = 7) {
    rows.push_back({name, [=] {
                      return race(tunings_of<core::RingChannel>(load, guard),
                                  tunings_of<SpscChannel>(load), "boost::lockfree::spsc_queue",
                                  "messages", rounds);
                    }});
  };
  for (const std::size_t readers : {1, 3, 8})
    add(std::format("ring-{}", readers), {.readers = readers}, Guard::cas, 21);
  for (const std::size_t readers : {1, 3, 8})
    add(std::format("ring-rwlock-{}", readers), {.readers = readers}, Guard::rwlock);
  add("ring-255-readers", {.capacity = 64 << 10, .readers = 255});
  add("ring-256B", {.capacity = 256, .readers = 3, .payload_min = 0, .payload_max = 40});
  add("ring-100kB", {.capacity = 100'000, .readers = 3});
  add("ring-64MiB", {.capacity = 64 << 20, .readers = 3});
  add("ring-empty-messages", {.readers = 3, .payload_min = 0, .payload_max = 0});
  add("ring-64KiB-messages", {.readers = 3, .payload_min = 64 << 10, .payload_max = 64 << 10});
}

}  // namespace ringside::bench
