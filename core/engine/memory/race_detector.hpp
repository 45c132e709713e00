#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <source_location>

#include "engine/memory/outlook.hpp"

namespace ringside::engine {

/// Two accesses to the same bytes, one of them a plain one and one a write, that nothing orders.
struct Race {
  struct Side {
    std::size_t thread;
    bool writes;
    Label label;
    std::source_location where;
    std::uint32_t step;
  };
  Side earlier;
  Side later;
};

class RaceDetector {
 public:
  /// `event` is the last that the memory model made of this access.
  void observe(const Access& access, const Event& event);
  /// The first one.
  [[nodiscard]] const std::optional<Race>& race() const { return race_; }
  /// Of all that bears on later races: the accesses that some running thread is not yet ordered
  /// after, and who and what is.
  [[nodiscard]] std::uint64_t digest(const Outlook& outlook) const;

 private:
  struct Past {
    std::uintptr_t end;
    Race::Side side;
    std::uint32_t time;
    bool atomic;
    DigestAt digest_at;
  };

  void use(const Access& access, const Event& event, Extent extent, bool writes);
  void forget(Extent extent);

  std::pmr::monotonic_buffer_resource arena_{4096};
  std::pmr::multimap<std::uintptr_t, Past> past_{&arena_};  // by first byte
  std::size_t longest_ = 0;
  std::optional<Race> race_;
};

}  // namespace ringside::engine
