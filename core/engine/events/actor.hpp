#pragma once

#include <cstdint>
#include <stop_token>
#include <string_view>

namespace ringside::engine {

/// What one thread does, an operation at a time.
class Actor {
 public:
  enum class Outcome : std::uint8_t {
    progress,
    idle,      ///< There was nothing to do, so another thread should have the processor.
    finished,  ///< There was no operation left.
  };

  virtual ~Actor() = default;

  virtual Outcome work(const std::stop_token& stop) = 0;
  /// Gives back whatever it still holds.
  virtual void leave() = 0;

  /// The operation in progress, such as "read".
  [[nodiscard]] std::string_view activity() const { return activity_; }

 protected:
  std::string_view activity_;
};

}  // namespace ringside::engine
