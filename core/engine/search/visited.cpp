#include "engine/search/visited.hpp"

namespace ringside::engine {

void Visited::add(Moves& moves, Choice thread, const Footprint& footprint) {
  const auto [known, is_new] = bits_.try_emplace(digest(thread, footprint.digest()), moves_.size());
  if (is_new) moves_.push_back({thread, footprint});
  moves.resize(moves_.size());
  moves.set(known->second);
}

void Visited::merge(Moves& moves, Moves more) {
  if (moves.size() < more.size()) moves.swap(more);
  if (more.empty()) return;
  more.resize(moves.size());
  moves |= more;
}

void Visited::remember(std::uint64_t state, ThreadSet asleep, const Moves& later) {
  if (states_.size() + futures_.size() * (1 + later.num_blocks() / 4) >= most_states) return;
  states_[state] = {asleep, &*futures_.insert(later).first};
}

const Visited::State* Visited::find(std::uint64_t state) const {
  const auto found = states_.find(state);
  return found == states_.end() ? nullptr : &found->second;
}

}  // namespace ringside::engine
