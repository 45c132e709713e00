/// What the scenario's window holds.
#pragma once

#include <ringside/window/entry.hpp>

#include "engine/digest.hpp"

namespace ringside::scenario {

/// A pending value can be overwritten and cannot slide. A committed one is the reverse.
struct LogValue {
  EntryId id{};
  mutable std::uint32_t version = 1;  ///< Its place in the chain, known once it meets the tail.
  bool pending = false;
};

}  // namespace ringside::scenario

template <>
struct ringside::engine::Digester<ringside::scenario::LogValue> {
  static std::uint64_t of(const scenario::LogValue& value) {
    return digest(value.id, value.version, value.pending);
  }
};

template <class Sync>
struct ringside::engine::Digester<ringside::ValueNode<ringside::scenario::LogValue, Sync>*> {
  static std::uint64_t of(const ValueNode<scenario::LogValue, Sync>* node) {
    return node == nullptr ? 0 : digest(node->value.peek());
  }
};
