#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "engine/events/access.hpp"

namespace ringside::engine {

/// Follows a run's writes, to give a digest of the newest value of all that its threads share.
class SharedMemory {
 public:
  /// A plain write is observed before it is made.
  void observe(const Access& access);
  [[nodiscard]] std::uint64_t digest() const;
  /// Throws std::logic_error if two variables have one label, as the digest would confuse them.
  void require_distinct_labels() const;

 private:
  struct Plain {
    std::uint64_t variable;
    const void* address;
    DigestAt digest_at;

    [[nodiscard]] std::uint64_t digest() const;
  };

  // Each variable adds its digest now less its digest at first, so one left alone adds nothing.
  std::uint64_t sum_ = 0;
  boost::container::small_vector<Plain, 8> written_;
  std::unordered_map<std::uint64_t, const void*> addresses_;
  std::optional<Label> used_twice_;
};

/// What the thread that made this access has learnt from it.
[[nodiscard]] std::uint64_t learnt_from(const Access& access);

}  // namespace ringside::engine
