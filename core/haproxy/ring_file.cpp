#include "haproxy/ring_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <format>
#include <fstream>
#include <system_error>

#include "model/bad_input.hpp"

namespace ringside::haproxy {

using core::BadInput;

namespace {

constexpr std::uint64_t page = 4096;
constexpr std::uint64_t tail_lock = std::uint64_t{1} << 63;
constexpr std::uint64_t largest_ring = std::uint64_t{1} << 33;
constexpr int most_header_reads = 100;

/// The header's 8-byte fields, by offset / 8.
using Fields = std::array<std::uint64_t, 24>;

BadInput not_a_ring(const std::string& path, const std::string& cause) {
  return {path, "not an HAProxy ring file: " + cause};
}

BadInput unreadable(const std::string& path) {
  return {path, "cannot be read: " + std::generic_category().message(errno)};
}

Header parse(const Fields& fields, std::uint64_t file_length, const std::string& path) {
  // The second field is the header's length, or before 3.0 the address of the area, after a page.
  Header header{
      .generation = fields[1] < page ? 2 : 1, .length = fields[1] % page, .size = fields[0]};
  header.present = file_length - header.length;
  const bool may_be_cut = file_length >= header.length && header.is_cut_short() &&
                          header.size < largest_ring && (header.length + header.size) % page == 0;
  if (header.size != header.present && !may_be_cut) {
    throw not_a_ring(path, std::format("its header gives {} + {} bytes, but the file has {}",
                                       header.length, header.size, file_length));
  }
  const bool known =
      header.generation == 2 ? header.length == 32 || header.length == 192 : header.length >= 32;
  if (!known)
    throw not_a_ring(path, std::format("no layout has a header of {} bytes", header.length));
  if (header.generation == 1) {
    header.used = fields[2];
    header.head = fields[3];
    header.locked = header.length >= 64 && fields[header.length == 64 ? 6 : 7] != 0;
  } else {
    const std::uint64_t tail = fields[header.length == 32 ? 2 : 8];
    header.head = fields[header.length == 32 ? 3 : 16];
    header.locked = (tail & tail_lock) != 0;
    if ((tail & ~tail_lock) >= header.size) throw not_a_ring(path, "its tail lies outside it");
    header.used = header.head < header.size ? header.distance_to(tail & ~tail_lock) : 0;
  }
  if (header.head >= header.size) throw not_a_ring(path, "its head lies outside it");
  if (header.used < 1 || header.used > header.size) {
    throw not_a_ring(path,
                     std::format("it claims to use {} of {} bytes", header.used, header.size));
  }
  return header;
}

}  // namespace

std::string Header::layout() const {
  if (generation == 2)
    return length == 32 ? "HAProxy 3.0 or later, without threads" : "HAProxy 3.0 or later";
  return length == 72 ? "HAProxy 2.6" : length == 64 ? "HAProxy 2.8 or 2.9" : "HAProxy before 3.0";
}

bool is_binary_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  // A size's top bytes are zero. Even UTF-16 text has no three zeros in a row.
  std::string start(8, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.ends_with(std::string(3, '\0'));
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
RingFile::RingFile(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw unreadable(path_);
}

RingFile::~RingFile() { close(descriptor_); }

Header RingFile::header() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw unreadable(path_);
  if (!S_ISREG(status.st_mode)) throw not_a_ring(path_, "it is not a regular file");
  const auto length = static_cast<std::uint64_t>(status.st_size);
  if (length < sizeof(Fields))
    throw not_a_ring(path_, std::format("it has {} bytes, too few for a ring's header", length));
  // A read is not atomic, so it is trusted only when the next agrees.
  Fields fields{};
  Fields before{};
  read_exactly(0, fields.data(), sizeof fields);
  for (int reads = 0; reads < most_header_reads && fields != before; ++reads) {
    before = fields;
    read_exactly(0, fields.data(), sizeof fields);
  }
  return parse(fields, length, path_);
}

void RingFile::read(const Header& header, Offset from, std::uint64_t count,
                    const CircularBytes& into) const {
  while (count > 0) {
    const std::uint64_t index = number(from) % header.size;
    const std::uint64_t piece =
        std::min({count, header.size - index, into.capacity() - into.index(from)});
    read_exactly(header.length + index, &into[from], header.present_from(from, piece));
    from = from + piece;
    count -= piece;
  }
}

void RingFile::read_exactly(std::uint64_t position, void* into, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, static_cast<char*>(into) + done, count - done,
                              static_cast<off_t>(position + done));
    if (got < 0) throw unreadable(path_);
    if (got == 0) throw BadInput(path_, "the file shrank while it was being read");
    done += static_cast<std::size_t>(got);
  }
}

bool RingFile::was_replaced() const {
  struct stat ours{};
  struct stat named{};
  return fstat(descriptor_, &ours) == 0 && stat(path_.c_str(), &named) == 0 &&
         (ours.st_ino != named.st_ino || ours.st_dev != named.st_dev);
}

}  // namespace ringside::haproxy
