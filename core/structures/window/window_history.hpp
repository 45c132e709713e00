/// Checks that all that a sliding window's operations came to fits one order of them, which keeps
/// each thread's own. The reference is a sliding window that one thread has to itself.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "engine/events/violation.hpp"

namespace ringside::core {

/// A moment in an operation.
struct WindowMoment {
  enum class Kind : std::uint8_t {
    // These change nothing.
    refused,
    out_of_range,
    got,
    missed,
    end_at_most,   ///< As `end` begins.
    end_at_least,  ///< As it returns.
    saw_flag,
    missed_flag,
    looked,  ///< A move that is sure to leave nothing that could slide now.
    // These do.
    accepted,
    slid,      ///< One entry.
    moved,     ///< Its move is over, and `id` slots can be used again.
    allowed,   ///< A pending entry may slide,
    insisted,  ///< and a move must see that.
    flagged,
  };

  Kind kind;
  std::uint64_t id = 0;
  std::uint64_t size = 0;  ///< That a set may use.
  std::uint32_t version = 0;
  bool pending = false;
  std::size_t time = 0;  ///< Suggests which order to try first.
};

class WindowHistory {
 public:
  void add(engine::ThreadId thread, WindowMoment moment);
  /// For when every operation has returned.
  [[nodiscard]] engine::Verdict check();
  /// Whether that found too many orders to try.
  [[nodiscard]] bool gave_up() const { return gave_up_; }

 private:
  std::map<engine::ThreadId, std::vector<WindowMoment>> threads_;
  std::size_t moments_ = 0;
  bool gave_up_ = false;
};

}  // namespace ringside::core
