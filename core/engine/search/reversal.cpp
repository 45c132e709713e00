#include "engine/search/reversal.hpp"

#include <bit>

namespace ringside::engine {

namespace {

using Relation = Footprint::Relation;
using Path = std::span<Node* const>;

// The step at depth `i` leaves path[i], and is described by path[i + 1].

bool follows_any(const Node& step, ThreadSet threads, std::size_t since) {
  for (; threads != 0; threads &= threads - 1) {
    if (step.clock[static_cast<Choice>(std::countr_zero(threads))] > since) return true;
  }
  return false;
}

/// Finds the threads that could begin a run from `at` in which the latecomer comes first.
void reverse(Tree& tree, Path path, std::size_t at, const Latecomer& step) {
  Node& node = *path[at];
  // A condition that stops early, as `a || b` does, does not show who else could make it true.
  if (step.footprint.is_wait()) return tree.want(node, node.enabled);
  const Choice overtaken = path[at + 1]->move().thread;
  ThreadSet bound = only(overtaken);  // to come after the step at `at`
  ThreadSet seen = 0;
  ThreadSet can_begin = 0;
  bool follows_another = false;
  for (std::size_t i = at + 1; i + 1 < path.size(); ++i) {
    const Node& between = *path[i + 1];
    const Choice thread = between.move().thread;
    if (between.clock[overtaken] > at) {
      bound |= only(thread);
      continue;
    }
    if ((seen & only(thread)) == 0 && !follows_any(between, seen, at)) can_begin |= only(thread);
    seen |= only(thread);
    follows_another = follows_another || thread == step.thread ||
                      std::ranges::contains(step.sources, i) ||
                      !between.footprint->commutes_with(step.footprint);
  }
  if (step.reversal == Reversal::from_afar && seen == 0)
    return tree.want(node, node.enabled & ~bound);
  if (step.reversal == Reversal::exact && !follows_another) can_begin |= only(step.thread);
  can_begin &= node.enabled;
  if (can_begin != 0 &&
      (can_begin & (node.to_try.load(std::memory_order_relaxed) | node.asleep)) == 0)
    tree.want(node, can_begin & -can_begin);
}

}  // namespace

VectorClock reverse_races(Tree& tree, Path path, const Latecomer& step) {
  const std::size_t own_last = path.back()->last[step.thread];
  VectorClock past = path[own_last]->clock;
  VectorClock settled = past;  // steps that it cannot overtake without first overtaking another
  for (std::size_t i = path.size() - 1; (i = path[i]->last.latest_beyond(settled)) > 0;) {
    const Node& earlier = *path[i--];
    const Relation relation = earlier.footprint->relation_to(step.footprint);
    if (relation == Relation::independent) continue;
    if (relation != Relation::frees_its_lock && step.reversal != Reversal::none)
      reverse(tree, path, i, step);
    if (relation == Relation::misses_its_store) continue;
    past.join(earlier.clock);
    // A step that can block may be unable to overtake this one, and yet able to overtake an
    // earlier one, so for such a step the search goes on back.
    if (relation == Relation::takes_its_lock ||
        (relation == Relation::conflicts && !step.footprint.can_block())) {
      settled.join(earlier.clock);
    }
  }
  for (const std::uint32_t source : step.sources) past.join(path[source + 1]->clock);
  return past;
}

}  // namespace ringside::engine
