#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haproxy/salvage.hpp"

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

}  // namespace ringside::haproxy
