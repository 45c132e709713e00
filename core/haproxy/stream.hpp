#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haproxy/salvage.hpp"
#include "model/bad_input.hpp"

namespace ringside::haproxy {

/// Reads a ring file's messages in order, a piece at a time, while HAProxy may be writing it.
/// No message is given twice or torn.
///
/// The file has no count of laps. So the last few messages are remembered, and if their bytes have
/// changed, or the head has passed them, the writer has lapped us.
class Stream {
 public:
  struct Sink {
    /// With the reader count before it, and that count's place in the area.
    std::function<void(const Record&, std::uint8_t readers, std::uint64_t place)> message;
    std::function<void()> missed;
    /// Something that cannot be trusted is left out here.
    std::function<void(const std::string& fault)> damaged;
  };

  /// It waits `patience` for a message that is being written. Throws BadInput, as drain() may.
  Stream(const std::string& path, std::chrono::milliseconds patience);

  /// Gives what the file holds now that has not been given yet.
  void drain(const Sink& sink);

  [[nodiscard]] const Header& header() const { return header_; }
  /// The count at which the last drain stopped.
  [[nodiscard]] std::uint8_t readers_at_end() const { return readers_at_end_; }
  [[nodiscard]] const RingFile& file() const { return *file_; }

 private:
  struct Landmark {
    Offset at;
    std::string bytes;
  };

  [[nodiscard]] bool was_lapped(const Header& now) const;
  void begin_at_head();
  void remember(const Record& record);
  bool keeps_up(const Sink& sink);
  [[nodiscard]] std::uint64_t waiting() const;
  void give_plain_records(const Header& seen, std::uint64_t count, const Sink& sink);
  bool get_past_doubt(Salvager& salvager, const Sink& sink);

  std::unique_ptr<RingFile> file_;
  Header header_;
  Offset cursor_{};
  bool has_given_ = false;
  std::vector<Landmark> landmarks_;
  std::vector<std::uint8_t> buffer_;
  std::vector<Record> records_;
  std::uint8_t readers_at_end_ = 0;
  std::chrono::milliseconds patience_;
  Offset vouched_{};
  std::optional<Header> stopped_in_;  // until it changes, there is nothing to look at again
  bool has_told_of_length_ = false;
};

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
  bool follow(const Stream::Sink& sink) {
    for (Stream& stream : streams_) {
      try {
        stream.drain(sink);
      } catch (const core::BadInput&) {  // NOLINT(bugprone-empty-catch): it may be reused.
      }
    }
    const RingFile& newest = streams_.back().file();
    if (std::ranges::any_of(streams_,
                            [](const Stream& each) { return !each.file().was_replaced(); }))
      return false;
    try {
      streams_.emplace_back(newest.path(), patience_);
    } catch (const core::BadInput&) {
      return false;  // It is being set up.
    }
    if (streams_.size() > most_files) streams_.pop_front();
    return true;
  }

 private:
  std::chrono::milliseconds patience_;
  std::deque<Stream> streams_;
};

}  // namespace ringside::haproxy
