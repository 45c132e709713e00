/// The part of a run's past that can still make a difference, so that the search can tell when two
/// runs have the same future. A store that no running thread can read is no part of it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>

#include "engine/memory/memory.hpp"

namespace ringside::engine {

class Outlook {
 public:
  /// A thread that has not ended.
  struct Runner {
    std::size_t thread;
    const Access* next;
  };
  /// A clock that a later event can learn: a thread's, a lock's or a store's.
  struct Carrier {
    std::uint64_t name;  ///< The same in every run. For several with one clock, the sum of theirs.
    VectorClock clock;

    /// A term for a sum, which comes out the same however the carriers are grouped.
    [[nodiscard]] std::uint64_t with(std::uint64_t digest) const { return name * (digest | 1); }
  };
  /// A variable with more than one store that can be read.
  struct Open {
    VariableId variable;
    std::uint32_t oldest;  ///< The place of the first of them.
  };

  Outlook(const Memory& memory, std::span<const Runner> runners);

  /// The runners' own come first, in their order.
  [[nodiscard]] std::span<const Carrier> carriers() const {
    return {carriers_.data(), carriers_.size()};
  }
  [[nodiscard]] std::span<const Runner> runners() const { return runners_; }
  /// In an order that is the same in every run.
  [[nodiscard]] std::span<const Open> open() const { return {open_.data(), open_.size()}; }
  [[nodiscard]] std::uint32_t oldest(VariableId variable) const { return oldest_[variable]; }

  /// Of what can be read, by whom. Empty if there is too much to sum up quickly.
  [[nodiscard]] std::optional<std::uint64_t> digest() const;

 private:
  void carry(std::uint64_t name, const VectorClock& clock);
  [[nodiscard]] std::uint64_t digest_of(const Open& open) const;

  const Graph& graph_;
  std::span<const Runner> runners_;
  boost::container::small_vector<Carrier, 32> carriers_;
  boost::container::small_vector<Open, 8> open_;
  boost::container::small_vector<std::uint32_t, 16> oldest_;
};

/// Of the seq_cst cycles that later events could close. Empty if there is too much to sum up.
[[nodiscard]] std::optional<std::uint64_t> seq_cst_digest(const Graph& graph,
                                                          const Outlook& outlook);

}  // namespace ringside::engine
