/// The part of a search that its threads share: the states that are still being searched, and the
/// moves from them that wait their turn.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <ringside/sync/locks.hpp>
#include <vector>

#include "engine/search/execution.hpp"
#include "engine/search/visited.hpp"

namespace ringside::engine {

/// A move that was tried from an equivalent state, and so need not be again until a step that it
/// depends on has been taken.
struct Sleeper {
  Choice thread;
  std::uint64_t source;
  const Footprint* footprint;
};

/// A state, and the step that led to it. It lasts until all below it has been searched.
struct Node {
  enum class Status : std::uint8_t { untried, asleep, begun, taken };

  Node* parent = nullptr;
  std::size_t depth = 0;
  std::size_t option = 0;  ///< Which of the parent's led here.
  const Footprint* footprint = nullptr;
  VectorClock clock{};  ///< Holds 1 + the depth of each thread's last step that leads to that one.
  VectorClock last{};   ///< The same, of each thread's last step at all.
  bool timed_out = false;

  std::vector<Option> options{};
  ThreadSet enabled = 0;
  ThreadSet asleep = 0;  ///< In all their options.
  /// These would not show all that their step races with, as their newest option is asleep.
  ThreadSet half_asleep = 0;
  std::optional<std::uint64_t> state{};  ///< If it is worth remembering.
  Visited::Options options_asleep = 0;

  // Changed by the Tree alone, once there is a child.
  std::atomic<ThreadSet> to_try{0};
  boost::container::small_vector<Status, 8> statuses{};
  boost::container::small_vector<Sleeper, 4> sleepers{};
  std::map<std::size_t, Footprint> footprints{};  ///< Of the options that have been taken.
  Visited::Moves later{};                         ///< Every step seen from here on.
  std::size_t open_children = 0;
  std::uint64_t executions_before = 0;
  std::optional<std::multimap<std::size_t, Node*>::iterator> in_queue{};
  std::list<Node>::iterator self{};

  [[nodiscard]] const Move& move() const { return parent->options[option].move; }
};

class Tree {
 public:
  Tree() { add(nullptr, 0); }

  /// The first call gives the root. After that it gives a new child for the shallowest move that
  /// waits, which keeps the threads far apart. Null once the search is over.
  Node* take();
  /// For a node whose options are known, and which has no child yet.
  Node& descend(Node& node, Choice thread);
  /// Puts a child's move to sleep for its later siblings, and gives it the sleepers that it
  /// inherits.
  void publish(Node& child, const Footprint& footprint);
  /// Sees to it that these threads' moves are tried from a node on the caller's path.
  void want(Node& node, ThreadSet threads);

  /// Null unless the state has been searched. Then `steps` gets those that can follow it.
  std::optional<Visited::State> find(std::uint64_t state, std::vector<const Visited::Move*>& steps);
  void add_later(Node& node, Choice thread, const Footprint& footprint);
  /// Ends a run at a node, and closes all that this leaves with nothing to try. Gives a new child
  /// for the deepest move that waits on the way to it, or null.
  Node* close(Node& leaf, bool is_an_execution);
  void stop();

  [[nodiscard]] bool is_stopped() const { return is_over_.load(std::memory_order_relaxed); }
  /// For when all threads have left.
  [[nodiscard]] bool is_exhausted() const { return nodes_.empty(); }
  [[nodiscard]] std::uint64_t executions() const {
    return executions_.load(std::memory_order_relaxed);
  }
  /// A guess at the share of the work that is done, from the path to a node of the caller's.
  [[nodiscard]] double share_done(const Node& leaf);

 private:
  Node& add(Node* parent, std::size_t option);
  Node& begin(Node& node, ThreadSet threads);
  Node& begin_queued(Node& node);
  void queue(Node& node);

  native::SpinLock lock_;
  std::condition_variable_any has_work_;
  std::size_t idle_ = 0;
  std::list<Node> nodes_;
  std::multimap<std::size_t, Node*> waiting_;  // by depth
  Visited visited_;
  bool has_begun_ = false;
  std::atomic<bool> is_over_ = false;
  std::atomic<std::uint64_t> executions_ = 0;
};

}  // namespace ringside::engine
