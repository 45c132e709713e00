#include "engine/events/access.hpp"

#include <bit>
#include <cstring>

namespace ringside::engine {

void Access::settle(std::uint64_t found) {
  before = found;
  failed = action == Action::compare_exchange && found != expected;
  switch (action) {
    case Action::store:
    case Action::exchange: after = operand; break;
    case Action::add: after = found + operand; break;
    case Action::subtract: after = found - operand; break;
    case Action::set_bits: after = found | operand; break;
    case Action::keep_bits: after = found & operand; break;
    case Action::compare_exchange: after = failed ? found : operand; break;
    default: after = found;
  }
  if (extent.size < sizeof after) after &= (std::uint64_t{1} << (8 * extent.size)) - 1;
}

Access Access::predicted() const {
  static_assert(std::endian::native == std::endian::little);
  Access prediction = *this;
  if (is_atomic()) {
    std::uint64_t present = 0;
    std::memcpy(&present, extent.address, extent.size);
    prediction.settle(present);
  }
  return prediction;
}

}  // namespace ringside::engine
