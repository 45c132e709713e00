#include "engine/search/search.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "engine/search/visited.hpp"

namespace ringside::engine {

namespace {

using Relation = Footprint::Relation;

Choice first_of(ThreadSet threads) { return static_cast<Choice>(std::countr_zero(threads)); }

/// A thread whose next step was tried from an equivalent state, and so need not be again until a
/// step that it depends on has been taken.
struct Sleeper {
  Choice thread;
  Footprint footprint;
};

/// A state on the present path, and the step taken from it.
struct Node {
  ThreadSet enabled = 0;
  ThreadSet to_try = 0;
  ThreadSet asleep = 0;
  std::vector<Sleeper> sleepers;
  std::optional<std::uint64_t> state;  ///< If it is worth remembering.
  ThreadSet first_asleep = 0;
  Visited::Moves later;  ///< Every step seen from here on.

  Choice thread = 0;
  Footprint footprint;
  VectorClock clock;  ///< Holds 1 + the depth of each thread's last step that leads to this one.
  VectorClock last;   ///< The same, of each thread's last step at all.
  bool timed_out = false;

  [[nodiscard]] ThreadSet awake_of(ThreadSet threads) const { return threads & ~asleep; }
};

enum class Reversal : std::uint8_t {
  none,
  exact,
  from_afar,  ///< Steps that we do not know may come between the path's end and this one.
};

class Search {
 public:
  Search(const SubjectMaker& make, const SearchOptions& options) : make_(make), options_(options) {}

  SearchEnd run() {
    do {
      Execution execution(make_, options_.instruments);
      joined_another_ = false;
      if (!extend(execution)) return end_;
      if (!execution.is_over() && !joined_another_) continue;
      ++end_.executions;
      if (options_.on_run && !options_.on_run(execution, schedule()) && backtrack()) return end_;
    } while (backtrack());
    end_.exhausted = !end_.met_step_limit;
    return end_;
  }

 private:
  /// Replays the path, whose last choice is new, and goes on from there. False if time is up.
  bool extend(Execution& execution) {
    for (std::size_t depth = 0;; ++depth) {
      if (depth % 256 == 0 && out_of_time()) return false;
      const bool is_new = depth + 1 >= path_.size();
      if (depth == path_.size() && !open_node(execution)) return true;
      const Execution::Taken& taken = execution.advance(path_[depth].thread);
      if (is_new && options_.reduce) record(taken.footprint, execution);
    }
  }

  /// Adds a node for the present state, and chooses its step. False if the run ends here.
  bool open_node(Execution& execution) {
    Node node;
    node.enabled = execution.enabled();
    if (!path_.empty()) inherit_sleepers(path_.back(), node);
    if (options_.reduce && node.awake_of(node.enabled) != 0 && was_searched(execution, node))
      return false;
    const ThreadSet awake = node.awake_of(node.enabled);
    if (options_.reduce && (awake == 0 || execution.only_time_outs()))
      reverse_blocked(execution, node);
    if (awake == 0) {
      hand_up(std::move(node.later));
      return false;
    }
    if (path_.size() == longest_run) {
      end_.met_step_limit = true;
      return false;
    }
    // Staying on one thread gives runs with few switches, which are easier to read.
    const bool stay = !path_.empty() && (awake & only(path_.back().thread)) != 0;
    node.thread = stay ? path_.back().thread : first_of(awake);
    node.to_try = options_.reduce ? only(node.thread) : node.enabled;
    path_.push_back(std::move(node));
    return true;
  }

  /// If another run has come to this state and tried all that we would, this one ends here.
  bool was_searched(const Execution& execution, Node& node) {
    if (std::has_single_bit(node.enabled)) return false;
    node.state = execution.state();
    const Visited::State* known = visited_.find(*node.state);
    if (known != nullptr && (known->asleep & ~node.asleep) == 0) {
      const Visited::Moves& later = *known->later;
      for (auto bit = later.find_first(); bit != Visited::Moves::npos; bit = later.find_next(bit)) {
        const auto& [thread, footprint] = visited_.move(bit);
        reverse_races(thread, footprint, path_.size(), Reversal::from_afar);
      }
      hand_up(later);
      return joined_another_ = true;
    }
    if (known != nullptr) {
      // So that what is remembered this time serves both kinds of visit.
      node.asleep &= known->asleep;
      std::erase_if(node.sleepers,
                    [&](const Sleeper& each) { return (node.asleep & only(each.thread)) == 0; });
    }
    node.first_asleep = node.asleep;
    return false;
  }

  void hand_up(Visited::Moves later) {
    if (!path_.empty()) Visited::merge(path_.back().later, std::move(later));
  }

  static void inherit_sleepers(const Node& parent, Node& child) {
    for (const Sleeper& sleeper : parent.sleepers) {
      if (parent.footprint.relation_to(sleeper.footprint) == Relation::independent) {
        child.sleepers.push_back(sleeper);
        child.asleep |= only(sleeper.thread);
      }
    }
  }

  void record(const Footprint& footprint, const Execution& execution) {
    Node& node = path_.back();
    const std::size_t depth = path_.size() - 1;
    node.footprint = footprint;
    // The others' steps will never be seen after this one, so their races cannot be either.
    if (footprint.conflicts_with_all()) node.to_try = node.enabled;
    // Nothing could have come after a time-out, as it waits until nothing else can run.
    node.timed_out = footprint.conflicts_with_all() && !execution.violation();
    node.clock = reverse_races(node.thread, footprint, depth,
                               node.timed_out ? Reversal::none : Reversal::exact);
    node.clock.set(node.thread, static_cast<std::uint32_t>(depth + 1));
    node.last = depth == 0 ? VectorClock() : path_[depth - 1].last;
    node.last.set(node.thread, static_cast<std::uint32_t>(depth + 1));
  }

  /// A step that is blocked now might have been taken earlier.
  void reverse_blocked(Execution& execution, Node& node) {
    for (Choice thread = 0; thread < execution.thread_count(); ++thread) {
      if (const auto footprint = execution.blocked_footprint(thread)) {
        reverse_races(thread, *footprint, path_.size(), Reversal::exact);
        visited_.add(node.later, thread, *footprint);
      }
    }
  }

  /// Sees to it that the step at `depth` is also tried before each step that it races with.
  /// Returns all that leads to it.
  VectorClock reverse_races(Choice thread, const Footprint& footprint, std::size_t depth,
                            Reversal reversal) {
    const std::size_t own_last = depth == 0 ? 0 : path_[depth - 1].last[thread];
    VectorClock past = own_last == 0 ? VectorClock() : path_[own_last - 1].clock;
    VectorClock settled = past;  // steps that it cannot overtake without first overtaking another
    for (std::size_t i = depth; i > 0 && (i = path_[i - 1].last.latest_beyond(settled)) > 0;) {
      const Node& earlier = path_[--i];
      const Relation relation = earlier.footprint.relation_to(footprint);
      if (relation == Relation::independent) continue;
      past.join(earlier.clock);
      if (relation == Relation::frees_its_lock) continue;
      if (reversal != Reversal::none) reverse(i, thread, footprint, depth, reversal);
      // A step that can block may be unable to overtake this one, and yet able to overtake an
      // earlier one, so for such a step the search goes on back.
      if (!footprint.can_block() || relation == Relation::takes_its_lock)
        settled.join(earlier.clock);
    }
    return past;
  }

  /// Finds the threads that could begin a run from `at` in which the step at `depth` comes first.
  void reverse(std::size_t at, Choice thread, const Footprint& footprint, std::size_t depth,
               Reversal reversal) {
    Node& node = path_[at];
    ThreadSet bound = only(node.thread);  // to come after the step at `at`
    ThreadSet seen = 0;
    ThreadSet can_begin = 0;
    bool follows_another = false;
    for (std::size_t i = at + 1; i < depth; ++i) {
      const Node& between = path_[i];
      if (between.clock[node.thread] > at) {
        bound |= only(between.thread);
        continue;
      }
      if ((seen & only(between.thread)) == 0 && !follows_any(between, seen, at))
        can_begin |= only(between.thread);
      seen |= only(between.thread);
      follows_another = follows_another || between.thread == thread ||
                        between.footprint.relation_to(footprint) != Relation::independent;
    }
    if (reversal == Reversal::from_afar && seen == 0) {
      node.to_try |= node.enabled & ~bound;
      return;
    }
    if (reversal == Reversal::exact && !follows_another) can_begin |= only(thread);
    can_begin &= node.enabled;
    if (can_begin != 0 && (can_begin & (node.to_try | node.asleep)) == 0)
      node.to_try |= only(first_of(can_begin));
  }

  static bool follows_any(const Node& step, ThreadSet threads, std::size_t since) {
    for (; threads != 0; threads &= threads - 1) {
      if (step.clock[first_of(threads)] > since) return true;
    }
    return false;
  }

  /// Takes the path back to the last state that has a choice left, and makes that choice.
  bool backtrack() {
    for (; !path_.empty(); close_node()) {
      Node& node = path_.back();
      node.asleep |= only(node.thread);
      if (options_.reduce && !node.timed_out) visited_.add(node.later, node.thread, node.footprint);
      if (node.awake_of(node.to_try) == 0) continue;
      if (options_.reduce) node.sleepers.push_back({node.thread, node.footprint});
      node.thread = first_of(node.awake_of(node.to_try));
      return true;
    }
    return false;
  }

  void close_node() {
    Node node = std::move(path_.back());
    path_.pop_back();
    if (node.state) visited_.remember(*node.state, node.first_asleep, node.later);
    hand_up(std::move(node.later));
  }

  [[nodiscard]] Schedule schedule() const {
    return {std::from_range, path_ | std::views::transform(&Node::thread)};
  }

  [[nodiscard]] bool out_of_time() const {
    return options_.stop.stop_requested() || std::chrono::steady_clock::now() > options_.deadline;
  }

  const SubjectMaker& make_;
  const SearchOptions& options_;
  std::vector<Node> path_;
  Visited visited_;
  bool joined_another_ = false;
  SearchEnd end_;
};

}  // namespace

SearchEnd search(const SubjectMaker& make, const SearchOptions& options) {
  return Search(make, options).run();
}

}  // namespace ringside::engine
