/// The ring's timed workload. A channel has `write(Bytes)`, which says whether there was room, and
/// `read(reader, visit)`, which gives `visit` each message that waits for that reader.
#pragma once

#include <cstring>
#include <random>
#include <ringside/ring/ring.hpp>

#include "model/trial.hpp"

namespace ringside::core {

struct RingLoad {
  std::size_t capacity = 1 << 20;
  std::size_t readers = 1;
  std::size_t payload_min = 16;
  std::size_t payload_max = 240;
  Idling idling{};
};

/// Reads every byte, and some twice. A loop that ended with the message would be mispredicted each
/// time, and that would cost more than the structure that is being timed.
[[nodiscard]] inline std::uint64_t checksum(Bytes bytes) {
  using Block [[gnu::vector_size(16)]] = std::uint64_t;
  constexpr std::size_t blocks_at_once = 16;
  const auto block_at = [&](std::size_t at) {
    Block block;
    std::memcpy(&block, bytes.data() + at, sizeof block);
    return block;
  };
  Block sum{bytes.size(), 0};
  if (bytes.size() < sizeof(Block)) {
    for (const std::byte byte : bytes) sum[1] = sum[1] * 257 + std::to_integer<std::uint64_t>(byte);
    return sum[0] + sum[1];
  }
  const std::size_t last = bytes.size() - sizeof(Block);
  for (std::size_t from = 0; from < bytes.size(); from += blocks_at_once * sizeof(Block)) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < blocks_at_once; ++i)
      sum += block_at(std::min(from + i * sizeof(Block), last));
  }
  return sum[0] + sum[1];
}

/// Our ring as a channel.
class RingChannel {
 public:
  RingChannel(const RingLoad& load, Guard guard)
      : ring_(load.capacity, guard), readers_(load.readers) {
    for (Slot& slot : readers_) slot.reader = ring_.attach(From::oldest()).reader;
  }

  bool write(Bytes payload) { return ring_.write(payload) == WriteResult::written; }

  std::size_t read(std::size_t reader, auto visit) {
    return readers_[reader].reader.read([&](const Record& record) {
      if (record.payload.second.empty()) [[likely]]
        return visit(record.payload.first);
      const std::string whole = record.text();
      visit(std::as_bytes(std::span(whole)));
    });
  }

 private:
  struct alignas(cache_line) Slot {
    Ring<>::Reader reader;
  };

  Ring<> ring_;
  std::vector<Slot> readers_;
};

/// Random messages, made beforehand and used over and over.
class Messages {
 public:
  explicit Messages(const RingLoad& load) : bytes_(load.payload_max + count) {
    std::mt19937 random;
    for (std::byte& byte : bytes_) byte = static_cast<std::byte>(random());
    for (std::size_t& size : sizes_)
      size = load.payload_min + random() % (load.payload_max - load.payload_min + 1);
  }

  [[nodiscard]] Bytes operator[](std::uint64_t index) const {
    return {bytes_.data() + index % count, sizes_[index % count]};
  }
  /// It depends on their order too.
  [[nodiscard]] static std::uint64_t fold(std::uint64_t digest, std::uint64_t sum) {
    return digest * 31 + sum;
  }
  [[nodiscard]] std::uint64_t digest_of_first(std::uint64_t messages) const {
    std::vector<std::uint64_t> sums(std::min(messages, count));
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = checksum((*this)[i]);
    std::uint64_t digest = 0;
    for (std::uint64_t i = 0; i < messages; ++i) digest = fold(digest, sums[i % count]);
    return digest;
  }

 private:
  // Too many for the branch predictor to learn their sizes.
  static constexpr std::uint64_t count = 1 << 14;

  std::vector<std::byte> bytes_;
  std::vector<std::size_t> sizes_ = std::vector<std::size_t>(count);
};

/// One writer, which offers a dropped message again, and readers that each sum every byte.
/// An operation is a message that has reached them all.
[[nodiscard]] Timing time_ring(auto& channel, const RingLoad& load,
                               std::chrono::nanoseconds duration) {
  const Messages messages(load);
  alignas(cache_line) std::atomic<bool> all_written = false;
  std::vector<std::uint64_t> digests(load.readers);
  std::vector<Runner> runners{[&](Lap& lap) {
    lap.repeat([&](std::uint64_t index) { return channel.write(messages[index]); }, load.idling);
    all_written = true;
  }};
  for (std::size_t reader = 0; reader < load.readers; ++reader) {
    runners.emplace_back([&, reader](Lap&) {
      std::uint64_t digest = 0;
      for (bool last = false; !last;) {
        last = all_written;
        while (channel.read(reader,
                            [&](Bytes message) {
                              digest = Messages::fold(digest, checksum(message));
                            }) > 0 &&
               last) {
        }
        // After every batch, so that the next is worth taking the writer's cache lines for.
        load.idling();
      }
      digests[reader] = digest;
    });
  }
  const Timing timing = run_trial(runners, duration);
  if (std::ranges::count(digests, messages.digest_of_first(timing.operations)) !=
      std::ssize(digests)) {
    throw WrongResult("a reader did not get every message once, whole and in order");
  }
  return timing;
}

}  // namespace ringside::core
