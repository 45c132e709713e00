/// For libFuzzer. The input is the start of a one-page file. docs/haproxy.md has the command.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/haproxy/read_all.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("ring", 0);
  const bool made =
      ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) >= 0 && ftruncate(file, 4096) == 0;
  if (!made || !ringside::test::readers_agree_on("/proc/self/fd/" + std::to_string(file)))
    std::abort();
  return 0;
}
