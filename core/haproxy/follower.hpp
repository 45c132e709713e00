#pragma once

#include <deque>

#include "haproxy/stream.hpp"

namespace ringside::haproxy {

/// Follows a ring file by its name. When HAProxy reloads, a new file takes the name, while the old
/// process goes on logging into the old one for as long as it has a connection. So both are read.
class Follower {
 public:
  static constexpr std::size_t most_files = 16;

  /// Throws BadInput.
  Follower(const std::string& path, std::chrono::milliseconds patience) : patience_(patience) {
    streams_.emplace_back(path, patience);
  }

  /// Gives what is new in each file, the oldest file first. Returns whether a new file has taken
  /// the name. One that is for the moment no ring gives nothing.
  bool follow(const Stream::Sink& sink);

 private:
  std::chrono::milliseconds patience_;
  std::deque<Stream> streams_;
};

}  // namespace ringside::haproxy
