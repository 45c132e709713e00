#pragma once

#include <deque>

#include "haproxy/snapshot.hpp"
#include "haproxy/stream.hpp"
#include "model/bad_input.hpp"

namespace ringside::test {

/// A follower, and all that it has given.
struct Collector {
  explicit Collector(const std::string& path, std::chrono::milliseconds patience = {})
      : follower(path, patience) {
    follow();
  }
  bool follow() { return follower.follow(sink); }

  std::deque<std::string> messages;
  int misses = 0;
  haproxy::Damage damage;
  haproxy::Stream::Sink sink{
      [this](const Record& record, auto, auto) { messages.push_back(record.text()); },
      [this] { ++misses; }, [this](const std::string& fault) { damage.add(fault); }};
  haproxy::Follower follower;
};

/// Whether the two ways of reading a file agree. A file that is no ring is refused by both.
inline bool readers_agree_on(const std::string& path) {
  std::optional<Collector> streamed;
  try {
    streamed.emplace(path);
  } catch (const core::BadInput&) {
    return true;
  }
  const haproxy::Snapshot snapshot{haproxy::RingFile(path), nullptr, {}};
  std::deque<std::string> listed;
  for (std::uint64_t n = snapshot.first(); n < snapshot.end(); ++n)
    listed.push_back(snapshot.message(n).text());
  return listed == streamed->messages && snapshot.damage() == streamed->damage.text() &&
         snapshot.frame({}, 1).picture != nullptr && !snapshot.summary().empty();
}

}  // namespace ringside::test
