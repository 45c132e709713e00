/// A file in which HAProxy keeps a ring: a header, and then the circular area.
///
/// It is only ever read, and by pread, as a mapped file that shrinks would kill the process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ringside/ring/records.hpp>
#include <string>

namespace ringside::haproxy {

struct Header {
  int generation = 0;        ///< 1 up to HAProxy 2.9, and 2 from 3.0.
  std::uint64_t length = 0;  ///< Of the header itself.
  std::uint64_t size = 0;
  std::uint64_t head = 0;
  std::uint64_t used = 0;
  std::uint64_t present = 0;  ///< Of the area: less than `size` if the file was cut short.
  bool locked = false;        ///< A thread was in the middle of something.

  [[nodiscard]] std::string layout() const;
  /// How far an index lies after the head.
  [[nodiscard]] std::uint64_t distance_to(std::uint64_t index) const {
    return (index % size + size - head) % size;
  }
  [[nodiscard]] bool is_cut_short() const { return present < size; }
  /// How many bytes from `from` on are in the file, up to `most`.
  [[nodiscard]] std::uint64_t present_from(Offset from, std::uint64_t most) const {
    const std::uint64_t index = number(from) % size;
    return is_cut_short() ? std::min(most, present - std::min(present, index)) : most;
  }
  bool operator==(const Header&) const = default;
};

/// Whether it begins as no text file does.
[[nodiscard]] bool is_binary_file(const std::string& path);

/// All of this throws BadInput, which says why the file is not a ring or cannot be read.
class RingFile {
 public:
  explicit RingFile(std::string path);
  RingFile(const RingFile&) = delete;
  RingFile& operator=(const RingFile&) = delete;
  ~RingFile();

  [[nodiscard]] Header header() const;
  /// Copies `count` bytes, oldest first. An offset's place in the area is that modulo its size.
  /// Those that the file has lost are left as they were.
  void read(const Header& header, Offset from, std::uint64_t count,
            const CircularBytes& into) const;
  /// Whether the path now leads to another file.
  [[nodiscard]] bool was_replaced() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void read_exactly(std::uint64_t position, void* into, std::size_t count) const;

  std::string path_;
  int descriptor_;
};

}  // namespace ringside::haproxy
