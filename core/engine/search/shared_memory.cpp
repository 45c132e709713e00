#include "engine/search/shared_memory.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>

namespace ringside::engine {

std::uint64_t SharedMemory::Plain::digest() const {
  return engine::digest(variable, digest_at(address));
}

void SharedMemory::observe(const Access& access) {
  if (access.is_atomic() || access.action == Action::ghost_write) {
    if (access.after == access.before || access.back > 0) return;
    const std::uint64_t variable = engine::digest(access.label);
    // A count in a ring goes by its offset, and moves when the ring is resized.
    const void* address = access.in_buffer ? nullptr : access.extent.address;
    if (addresses_.try_emplace(variable, address).first->second != address)
      used_twice_ = access.label;
    sum_ += engine::digest(variable, portable(access.digest_at, access.after)) -
            engine::digest(variable, portable(access.digest_at, access.before));
  } else if (access.action == Action::write && access.digest_at != nullptr &&
             std::ranges::count(written_, access.extent.address, &Plain::address) == 0) {
    written_.push_back({engine::digest(access.label), access.extent.address, access.digest_at});
    sum_ -= written_.back().digest();
  }
}

std::uint64_t SharedMemory::digest() const {
  std::uint64_t sum = sum_;
  for (const Plain& plain : written_) sum += plain.digest();
  return sum;
}

void SharedMemory::require_distinct_labels() const {
  if (!used_twice_) return;
  throw std::logic_error(
      std::format("two variables have the label '{}' {}", used_twice_->name, used_twice_->index));
}

std::uint64_t learnt_from(const Access& access) {
  switch (access.action) {
    case Action::store: return 0;
    case Action::wait:
    case Action::sleep: return access.failed ? 1 : 0;
    case Action::read:
    case Action::write:
      // Bytes in a buffer are known by their place and their number.
      return access.digest_at == nullptr ? access.operand : access.digest_at(access.extent.address);
    case Action::compare_exchange:
      return portable(access.digest_at, access.before) + (access.failed ? UINT32_MAX : 0);
    default: return portable(access.digest_at, access.before);
  }
}

}  // namespace ringside::engine
