#include "scenario/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <format>
#include <memory>
#include <system_error>

#include "scenario/bad_input.hpp"

namespace ringside::scenario {

std::string read_file(const std::string& path, std::size_t limit) {
  const auto cannot_read = [&] {
    return BadInput(path, "cannot be read: " + std::generic_category().message(errno));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) throw cannot_read();
  std::string text;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw cannot_read();
    if (text.size() > limit) {
      throw BadInput(path, std::format("the file is larger than the limit of {} MiB", limit >> 20));
    }
  }
  return text;
}

}  // namespace ringside::scenario
