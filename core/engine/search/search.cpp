#include "engine/search/search.hpp"

#include <algorithm>
#include <bit>
#include <exception>
#include <ranges>
#include <thread>

#include "engine/search/reversal.hpp"

namespace ringside::engine {

namespace {

// Until then one thread searches, so that a small search finds the same run every time.
constexpr std::uint64_t executions_alone = 2000;
constexpr std::uint64_t runs_between_estimates = 256;

/// What all of a search's threads use.
struct Shared {
  const SubjectMaker& make;
  const SearchOptions& options;
  Tree tree{};
  std::atomic<bool> met_step_limit = false;
  std::atomic<bool> gave_up_a_check = false;
  std::mutex reporting{};
  std::exception_ptr error{};
};

class Searcher {
 public:
  explicit Searcher(Shared& shared)
      : shared_(shared), options_(shared.options), tree_(shared.tree) {}

  /// Until the search is over, or has had this many executions.
  void work(std::uint64_t most = UINT64_MAX) {
    try {
      while (!tree_.is_stopped() && tree_.executions() < most) {
        if (next_ == nullptr) next_ = tree_.take();
        if (next_ != nullptr) run_through(*next_);
      }
    } catch (...) {
      const std::scoped_lock lock(shared_.reporting);
      shared_.error = std::current_exception();
      tree_.stop();
    }
  }

 private:
  enum class End : std::uint8_t { not_yet, no_move, joined_another };

  /// Replays the way to a node whose move is new, and goes on from there.
  void run_through(Node& first) {
    path_.resize(first.depth + 1);
    for (Node* node = &first; node != nullptr; node = node->parent) path_[node->depth] = node;
    Execution execution(shared_.make, options_.instruments.for_a_search());
    End end = End::not_yet;
    for (std::size_t depth = 0; end == End::not_yet; ++depth) {
      if (depth % 256 == 0 && out_of_time()) return tree_.stop();
      if (depth > 0) execution.advance(path_[depth]->move());
      if (depth + 1 < path_.size()) continue;
      if (depth > 0) record(execution);
      end = open(execution);
    }
    const bool counts = execution.is_over() || end == End::joined_another;
    const bool goes_on = !counts || report(execution);
    next_ = tree_.close(*path_.back(), counts);
    if (!goes_on) tree_.stop();
  }

  void record(const Execution& execution) {
    Node& node = *path_.back();
    const Execution::Taken& taken = execution.taken();
    const Choice thread = node.move().thread;
    tree_.publish(node, taken.footprint);
    if (!options_.reduce) return node.sleepers.clear();
    // The others' steps will never be seen after this one, so their races cannot be either.
    if (taken.footprint.conflicts_with_all()) tree_.want(*node.parent, node.parent->enabled);
    // Nothing could have come after a time-out, as it waits until nothing else can run.
    node.timed_out = taken.footprint.conflicts_with_all() && !execution.violation();
    node.clock = reverse_races(tree_, std::span(path_).first(node.depth),
                               {thread,
                                taken.footprint,
                                node.timed_out ? Reversal::none : Reversal::exact,
                                {taken.sources.data(), taken.sources.size()}});
    node.clock.set(thread, static_cast<std::uint32_t>(node.depth));
    node.last = node.parent->last;
    node.last.set(thread, static_cast<std::uint32_t>(node.depth));
  }

  /// Looks at the state that the path has come to, and extends the path by a move from it.
  End open(Execution& execution) {
    Node& node = *path_.back();
    node.options = execution.options({.with_mere_delays = !options_.reduce});
    find_sleepers(node);
    if (options_.reduce && node.asleep != node.enabled && was_searched(execution, node))
      return End::joined_another;
    const ThreadSet awake = node.enabled & ~node.asleep;
    if (options_.reduce) reverse_blocked(execution, awake == 0 || execution.only_time_outs());
    if (awake == 0) return End::no_move;
    if (node.depth == longest_run) {
      shared_.met_step_limit = true;
      node.state.reset();
      return End::no_move;
    }
    // Staying on one thread gives runs with few switches, which are easier to read.
    const ThreadSet best = awake == node.half_asleep ? awake : awake & ~node.half_asleep;
    const bool stay = node.depth > 0 && (best & only(node.move().thread)) != 0;
    const Choice thread = stay ? node.move().thread : static_cast<Choice>(std::countr_zero(best));
    // A wait that only an older store would end may also never end.
    const bool tries_all =
        !options_.reduce || awake == node.half_asleep || node.enabled != execution.enabled();
    node.to_try = tries_all ? node.enabled : only(thread);
    path_.push_back(&tree_.descend(node, thread));
    return End::not_yet;
  }

  /// Keeps the sleepers that are among the options, and among those that Visited can tell apart.
  static void find_sleepers(Node& node, Visited::Options allowed = ~Visited::Options{0}) {
    node.options_asleep = 0;
    const auto stays_awake = [&](const Sleeper& sleeper) {
      Visited::Options matches = 0;
      for (std::size_t i = 0; i < node.options.size(); ++i) {
        const Option& option = node.options[i];
        if (option.move.thread != sleeper.thread || option.source != sleeper.source) continue;
        if (i >= Visited::most_options || (allowed >> i & 1) == 0) return true;
        matches |= Visited::Options{1} << i;
      }
      node.options_asleep |= matches;
      return matches == 0;
    };
    node.sleepers.erase(std::ranges::remove_if(node.sleepers, stays_awake).begin(),
                        node.sleepers.end());

    ThreadSet awake = node.enabled = node.half_asleep = 0;
    node.statuses.clear();
    for (std::size_t i = 0; i < node.options.size(); ++i) {
      const ThreadSet thread = only(node.options[i].move.thread);
      const bool is_asleep = i < Visited::most_options && (node.options_asleep >> i & 1) != 0;
      node.statuses.push_back(is_asleep ? Node::Status::asleep : Node::Status::untried);
      if (is_asleep && (node.enabled & thread) == 0) node.half_asleep |= thread;
      node.enabled |= thread;
      awake |= is_asleep ? 0 : thread;
    }
    node.asleep = node.enabled & ~awake;
    node.half_asleep &= awake;
  }

  /// If another run has come to this state and tried all that we would, this one ends here.
  bool was_searched(const Execution& execution, Node& node) {
    if (node.options.size() > 1) node.state = execution.state();
    if (!node.state) return false;
    const std::optional<Visited::State> known = tree_.find(*node.state, later_);
    if (!known) return false;
    if ((known->asleep & ~node.options_asleep) != 0) {
      // So that what is remembered this time serves both kinds of visit.
      find_sleepers(node, known->asleep);
      return false;
    }
    for (const Visited::Move* step : later_)
      reverse_races(tree_, path_, {step->thread, step->footprint, Reversal::from_afar});
    node.later = *known->later;
    node.state.reset();
    return true;
  }

  /// A step that is blocked now might have been taken earlier. A lock will show that when it is
  /// taken, if the run goes on, but a wait may by then look at other variables.
  void reverse_blocked(Execution& execution, bool locks_too) {
    for (Choice thread = 0; thread < execution.thread_count(); ++thread) {
      if (execution.can_step(thread) && !locks_too) continue;
      if (!execution.next_of(thread).is_wait() && !locks_too) continue;
      if (const auto footprint = execution.blocked_footprint(thread)) {
        reverse_races(tree_, path_, {thread, *footprint, Reversal::exact});
        tree_.add_later(*path_.back(), thread, *footprint);
      }
    }
  }

  /// Returns whether to go on.
  bool report(Execution& execution) {
    if (execution.subject().gave_up_a_check()) shared_.gave_up_a_check = true;
    if (SearchProgress* progress = options_.progress) {
      if (++progress->executions % runs_between_estimates == 0)
        progress->share_done = tree_.share_done(*path_.back());
    }
    if (!options_.on_run) return true;
    const auto schedule = [this] {
      return Schedule(std::from_range,
                      path_ | std::views::drop(1) | std::views::transform(&Node::move));
    };
    const std::scoped_lock lock(shared_.reporting);
    return options_.on_run(execution, schedule);
  }

  [[nodiscard]] bool out_of_time() const {
    return tree_.is_stopped() || options_.stop.stop_requested() ||
           std::chrono::steady_clock::now() > options_.deadline;
  }

  Shared& shared_;
  const SearchOptions& options_;
  Tree& tree_;
  Node* next_ = nullptr;
  std::vector<Node*> path_;
  std::vector<const Visited::Move*> later_;
};

}  // namespace

SearchEnd search(const SubjectMaker& make, const SearchOptions& options) {
  Shared shared{make, options};
  Searcher first(shared);
  first.work(executions_alone);
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < options.jobs && !shared.tree.is_stopped())
        helpers.emplace_back([&shared] { Searcher(shared).work(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer will do.
    }
    first.work();
  }
  if (shared.error) std::rethrow_exception(shared.error);
  return {
      .exhausted = shared.tree.is_exhausted() && !shared.met_step_limit && !shared.gave_up_a_check,
      .met_step_limit = shared.met_step_limit,
      .executions = shared.tree.executions()};
}

}  // namespace ringside::engine
