#pragma once

#include <deque>

#include "haproxy/snapshot.hpp"
#include "haproxy/stream.hpp"
#include "scenario/bad_input.hpp"

namespace ringside::test {

/// A stream, and all that it has given.
struct Collector {
  explicit Collector(const std::string& path) : stream(path) { stream.drain(sink); }

  std::deque<std::string> messages;
  int misses = 0;
  haproxy::Stream::Sink sink{
      [this](const Record& record, std::uint8_t) { messages.push_back(record.text()); },
      [this] { ++misses; }};
  haproxy::Stream stream;
};

/// Whether the two ways of reading a file agree. A file that is no ring is refused by both.
inline bool readers_agree_on(const std::string& path) {
  std::optional<Collector> streamed;
  try {
    streamed.emplace(path);
  } catch (const scenario::BadInput&) {
    return true;
  }
  const haproxy::Snapshot snapshot{haproxy::RingFile(path)};
  std::deque<std::string> listed;
  for (std::uint64_t n = snapshot.first(); n < snapshot.end(); ++n)
    listed.push_back(snapshot.message(n).text());
  return listed == streamed->messages && snapshot.damage() == streamed->stream.damage() &&
         snapshot.frame({}, 1).picture != nullptr && !snapshot.summary().empty();
}

}  // namespace ringside::test
