#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "engine/events/access.hpp"
#include "engine/search/vector_clock.hpp"

namespace ringside::engine {

/// A line of the source.
struct Site {
  std::string file;
  std::uint32_t line = 0;

  [[nodiscard]] static Site of(const std::source_location& where) {
    return {where.file_name(), where.line()};
  }
  auto operator<=>(const Site&) const = default;
};

/// Two accesses to the same bytes, one of them a plain one and one a write, that nothing orders.
struct Race {
  struct Side {
    std::size_t thread;
    bool writes;
    Label label;
    std::source_location where;
  };
  Side earlier;
  Side later;
};

/// Follows happens-before as C++ defines it, under each operation's memory order as written.
class RaceDetector {
 public:
  /// Every order on the `weakened` line counts as relaxed.
  RaceDetector(std::size_t threads, const std::optional<Site>& weakened);

  void observe(std::size_t thread, const Access& access);
  /// The first one.
  [[nodiscard]] const std::optional<Race>& race() const { return race_; }
  /// Of all that bears on later races: the accesses that some of these threads, one bit for each,
  /// are not yet ordered after, and which threads and variables are.
  [[nodiscard]] std::uint64_t digest(std::uint64_t running) const;

 private:
  /// What an acquire of a variable, or of a lock, learns.
  struct Released {
    VectorClock by_writers;
    VectorClock by_sharers;
    Label label;
  };
  /// What a thread's relaxed operations pass on and pick up, by way of fences.
  struct Fenced {
    VectorClock to_release;  ///< Its clock at its last fence.
    VectorClock to_acquire;  ///< At its next.
  };
  struct Past {
    std::uintptr_t end;
    Race::Side side;
    std::uint32_t time;
    bool atomic;
    DigestAt digest_at;
  };

  void observe_atomic(std::size_t thread, const Access& access);
  void observe_lock(std::size_t thread, const Access& access);
  Released& released_by(const Access& access);
  void release(std::size_t thread, VectorClock& into);
  void use(std::size_t thread, const Access& access, Extent extent, bool writes);
  void forget(Extent extent);
  [[nodiscard]] std::pmr::multimap<std::uintptr_t, Past>::iterator first_near(std::uintptr_t begin);

  const std::optional<Site>& weakened_;
  std::vector<VectorClock> clocks_;
  std::vector<Fenced> fenced_;
  std::pmr::monotonic_buffer_resource arena_{8192};
  std::pmr::map<std::uintptr_t, Released> released_{&arena_};
  std::pmr::multimap<std::uintptr_t, Past> past_{&arena_};  // by first byte
  std::size_t longest_ = 0;
  std::optional<Race> race_;
};

}  // namespace ringside::engine
