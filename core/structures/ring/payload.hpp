#pragma once

#include <cstddef>
#include <ringside/ring/records.hpp>

namespace ringside::core {

inline constexpr std::size_t max_payload = 1 << 20;

/// The letters that the message of this size at this offset must have. So a reader can check each
/// byte without sharing anything with the writer.
[[nodiscard]] Bytes payload_for(Offset at, std::size_t size);

[[nodiscard]] bool is_intact(const Record& record);

}  // namespace ringside::core
