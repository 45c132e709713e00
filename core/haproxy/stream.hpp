#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haproxy/ring_file.hpp"

namespace ringside::haproxy {

/// Reads a ring file's messages in order, a piece at a time, while HAProxy may be writing it.
/// No message is given twice or torn.
///
/// The file has no count of laps. So the last few messages are remembered, and if their bytes have
/// changed, or the head has passed them, the writer has lapped us.
class Stream {
 public:
  struct Sink {
    /// With the reader count before it. The record's offsets are places in the area, once taken
    /// modulo its size.
    std::function<void(const Record&, std::uint8_t readers)> message;
    std::function<void()> missed;
  };

  /// Throws BadInput, as drain() may.
  explicit Stream(const std::string& path);

  /// Gives what the file holds now that has not been given yet.
  void drain(const Sink& sink);
  /// The same, and then moves to the file that has taken this one's name, if that has messages.
  /// Returns whether it did. A file that is for the moment no ring gives nothing.
  bool follow(const Sink& sink);

  [[nodiscard]] const Header& header() const { return header_; }
  /// The count at which the last drain stopped.
  [[nodiscard]] std::uint8_t readers_at_end() const { return readers_at_end_; }
  /// Empty unless the last drain stopped at damage.
  [[nodiscard]] const std::string& damage() const { return damage_; }

 private:
  struct Landmark {
    Offset at;
    std::string bytes;
  };

  [[nodiscard]] bool was_lapped(const Header& now) const;
  void begin_at_head();
  void remember(const Record& record);

  std::unique_ptr<RingFile> file_;
  Header header_;
  Offset cursor_{};
  bool has_given_ = false;
  std::vector<Landmark> landmarks_;
  std::vector<std::uint8_t> buffer_;
  std::vector<Record> records_;
  std::uint8_t readers_at_end_ = 0;
  std::string damage_;
};

}  // namespace ringside::haproxy
