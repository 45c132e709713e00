/// What the scenario's window holds.
#pragma once

#include <ringside/window/entry.hpp>

#include "engine/events/digest.hpp"

namespace ringside::core {

/// A pending value can be overwritten and cannot slide. A committed one is the reverse.
struct LogValue {
  EntryId id{};
  mutable std::uint32_t version = 1;  ///< Its place in the chain, known once it meets the tail.
  bool pending = false;
};

}  // namespace ringside::core

template <>
struct ringside::engine::Digester<ringside::core::LogValue> {
  static std::uint64_t of(const core::LogValue& value) {
    const auto& [id, version, pending] = value;
    return digest(id, version, pending);
  }
};

template <class Sync>
struct ringside::engine::Digester<ringside::ValueNode<ringside::core::LogValue, Sync>*> {
  static std::uint64_t of(const ValueNode<core::LogValue, Sync>* node) {
    return node == nullptr ? 0 : digest(node->value.peek());
  }
};
