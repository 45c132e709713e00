#include "files/disk.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <format>
#include <memory>
#include <random>
#include <system_error>

namespace ringside::core {

namespace fs = std::filesystem;

namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void require(bool succeeded, const std::string& path) {
  if (!succeeded)
    throw BadInput(path, "cannot be saved: " + std::generic_category().message(errno));
}

void write_all(std::FILE* file, std::string_view bytes, const std::string& path) {
  require(std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size(), path);
  require(std::fflush(file) == 0, path);
}

/// /dev/stdout leads to wherever the output goes, which may be a file that is being appended to.
std::FILE* standard_stream_at(const std::string& path) {
  struct stat named{};
  struct stat open{};
  if (stat(path.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    if (fstat(fileno(stream), &open) != 0) continue;
    if (open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
  }
  return nullptr;
}

bool is_written_in_place(const std::string& path) {
  std::error_code absent;
  return fs::is_other(path, absent);
}

/// A new file beside the old one, which takes its name only once it is whole.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path), target_(path) {
    // A link stays, and what it leads to is replaced, even if that is not there yet.
    std::error_code absent;
    for (int links = 0; links < most_links && fs::is_symlink(target_, absent); ++links)
      target_ = target_.parent_path() / fs::read_symlink(target_, absent);
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    require(exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT, path);
    errno = EISDIR;
    require(!S_ISDIR(old.st_mode) && target_.has_filename(), path);
    draft_ = target_.parent_path() / std::format(".ringside-{:08x}", std::random_device()());
    file_.reset(std::fopen(draft_.c_str(), "wxe"));
    require(file_ != nullptr, path);
    if (exists) fchmod(fileno(file_.get()), old.st_mode);
  }
  ~Replacement() { unlink(draft_.c_str()); }

  void commit(std::string_view bytes) {
    write_all(file_.get(), bytes, path_);
    require(fsync(fileno(file_.get())) == 0, path_);
    require(std::rename(draft_.c_str(), target_.c_str()) == 0, path_);
  }

 private:
  static constexpr int most_links = 40;

  std::string path_;
  fs::path target_;
  fs::path draft_;
  File file_{nullptr, &std::fclose};
};

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  const auto cannot_read = [&] {
    return BadInput(path, "cannot be read: " + std::generic_category().message(errno));
  };
  const File file(std::fopen(path.c_str(), "rb"), &std::fclose);
  if (!file) throw cannot_read();
  std::string text;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw cannot_read();
    if (text.size() > limit) throw too_large(path, limit);
  }
  return text;
}

BadInput too_large(const std::string& path, std::size_t limit) {
  return {path, std::format("the file is larger than the limit of {} MiB", limit >> 20)};
}

void save_file(const std::string& path, std::string_view bytes) {
  if (std::FILE* stream = standard_stream_at(path)) return write_all(stream, bytes, path);
  if (is_written_in_place(path)) {
    const File file(std::fopen(path.c_str(), "we"), &std::fclose);
    require(file != nullptr, path);
    return write_all(file.get(), bytes, path);
  }
  Replacement(path).commit(bytes);
}

void check_writable(const std::string& path) {
  if (standard_stream_at(path) != nullptr) return;
  // Opening a pipe would wait for its reader, and closing it would end what that reads.
  if (is_written_in_place(path)) return require(access(path.c_str(), W_OK) == 0, path);
  const Replacement trial(path);
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  return fs::is_regular_file(one, absent) && fs::equivalent(one, other, absent);
}

}  // namespace ringside::core
