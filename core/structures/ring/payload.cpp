#include "structures/ring/payload.hpp"

#include <cstring>
#include <random>
#include <vector>

namespace ringside::core {

namespace {

constexpr int start_bits = 12;

const std::byte* letters() {
  static const std::vector<std::byte> table = [] {
    std::vector<std::byte> made(max_payload + (1 << start_bits));
    std::minstd_rand random;
    for (std::byte& letter : made) letter = static_cast<std::byte>('a' + random() % 26);
    return made;
  }();
  return table.data();
}

}  // namespace

Bytes payload_for(Offset at, std::size_t size) {
  const std::uint64_t hash = (number(at) * 31 + size) * 0x9E3779B97F4A7C15U;
  return {letters() + (hash >> (64 - start_bits)), size};
}

bool is_intact(const Record& record) {
  const auto [first, second] = record.payload;
  if (record.payload.size() > max_payload) return false;
  const std::byte* wanted = payload_for(record.at, record.payload.size()).data();
  return std::memcmp(first.data(), wanted, first.size()) == 0 &&
         (second.empty() || std::memcmp(second.data(), wanted + first.size(), second.size()) == 0);
}

}  // namespace ringside::core
