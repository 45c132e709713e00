/// A flaw is one plausible wrong step. It is written in one header, beside its scenario, as a layer
/// over the library's type that replaces that step while the flaw is on.
#pragma once

#include <cstdint>
#include <source_location>
#include <string_view>

#include "engine/events/violation.hpp"

namespace ringside::core {

/// A member function in the library's source.
struct SourceFunction {
  std::string_view file;  ///< Such as "ring/ring.hpp".
  std::string_view name;
};

/// What it takes to make a flaw strike.
enum class Needs : std::uint8_t { an_interleaving, a_stale_load };

struct Flaw {
  std::string_view id;
  std::string_view wrong_step;
  std::string_view outcome;
  engine::ViolationKind violation;  ///< That its own scenario comes to.
  SourceFunction right;
  Needs needs = Needs::an_interleaving;
  std::source_location written = std::source_location::current();
};

/// Lies under a structure's flaws, and knows which of them is on.
template <class Right>
class FlawSwitch : public Right {
 public:
  explicit FlawSwitch(const Flaw* on, auto... arguments)
      : Right(std::move(arguments)...), flaw_on_(on) {}

  [[nodiscard]] bool lacks(const Flaw& flaw) const {
    return __builtin_expect(flaw_on_ != &flaw, 1) != 0;
  }

 private:
  const Flaw* flaw_on_;
};

}  // namespace ringside::core
