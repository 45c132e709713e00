/// A hint that a cache line will soon be written. It changes nothing but speed: an atomic operation
/// waits for each line in turn, while hinted lines travel from another core together.
#pragma once

namespace ringside {

inline void will_write(const void* address) {
#if defined(__x86_64__)
  // Without -mprfchw the builtin would ask only for a copy to read.
  asm("prefetchw %0" : : "m"(*static_cast<const char*>(address)));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace ringside
