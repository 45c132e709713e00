#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

#include "engine/search/execution.hpp"

namespace ringside::engine {

/// The states that have been searched to the end. A run that comes to one need go no further, but
/// its own steps may race with those that would have followed, so these are kept too.
class Visited {
 public:
  /// Past this many, which take about 450 MB, states are searched again each time they are met.
  static constexpr std::size_t most_states = 8'000'000;

  struct Move {
    Choice thread;
    Footprint footprint;
  };
  /// One bit for each Move that has been seen.
  using Moves = boost::dynamic_bitset<>;

  /// One bit for each of a state's first options.
  using Options = std::uint64_t;
  static constexpr std::size_t most_options = 64;

  struct State {
    Options asleep;  ///< These were not tried from it.
    const Moves* later;
  };

  void add(Moves& moves, Choice thread, const Footprint& footprint) {
    const auto [known, is_new] =
        bits_.try_emplace(digest(thread, footprint.digest()), moves_.size());
    if (is_new) moves_.push_back({thread, footprint});
    moves.resize(moves_.size());
    moves.set(known->second);
  }

  static void merge(Moves& moves, Moves more) {
    if (moves.size() < more.size()) moves.swap(more);
    if (more.empty()) return;
    more.resize(moves.size());
    moves |= more;
  }

  [[nodiscard]] const Move& move(std::size_t bit) const { return moves_[bit]; }

  void remember(std::uint64_t state, Options asleep, const Moves& later) {
    if (states_.size() + futures_.size() * (1 + later.num_blocks() / 4) >= most_states) return;
    states_[state] = {asleep, &*futures_.insert(later).first};
  }

  /// Null if it has not been searched.
  [[nodiscard]] const State* find(std::uint64_t state) const {
    const auto found = states_.find(state);
    return found == states_.end() ? nullptr : &found->second;
  }

 private:
  std::deque<Move> moves_;
  std::unordered_map<std::uint64_t, std::size_t> bits_;  // by a move's digest
  std::unordered_set<Moves> futures_;                    // far fewer than the states
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::uint64_t, State> states_{&arena_};
};

}  // namespace ringside::engine
