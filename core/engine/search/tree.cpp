#include "engine/search/tree.hpp"

namespace ringside::engine {

namespace {

using Status = Node::Status;

bool is_untried(const Node& node, std::size_t option, ThreadSet threads) {
  return node.statuses[option] == Status::untried &&
         (threads & only(node.options[option].move.thread)) != 0;
}

std::size_t count_untried(const Node& node) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < node.options.size(); ++i) count += is_untried(node, i, node.to_try);
  return count;
}

/// A store's options have one source, and so sleep together, if they have one footprint too.
bool has_taken_all_like(const Node& node, std::size_t taken) {
  const Option& option = node.options[taken];
  for (std::size_t i = 0; i < node.options.size(); ++i) {
    const bool is_alike = node.options[i].move.thread == option.move.thread &&
                          node.options[i].source == option.source;
    if (!is_alike || i == taken) continue;
    if (node.statuses[i] != Status::taken ||
        node.footprints.at(i).digest() != node.footprints.at(taken).digest())
      return false;
  }
  return true;
}

}  // namespace

Node& Tree::add(Node* parent, std::size_t option) {
  Node& node = nodes_.emplace_back(parent, parent == nullptr ? 0 : parent->depth + 1, option);
  node.self = std::prev(nodes_.end());
  node.executions_before = executions();
  return node;
}

Node& Tree::begin(Node& node, ThreadSet threads) {
  std::size_t option = 0;
  while (!is_untried(node, option, threads)) ++option;
  node.statuses[option] = Status::begun;
  ++node.open_children;
  queue(node);
  return add(&node, option);
}

void Tree::queue(Node& node) {
  if (node.in_queue || count_untried(node) == 0) return;
  node.in_queue = waiting_.emplace(node.depth, &node);
  if (idle_ > 0) has_work_.notify_one();
}

Node* Tree::take() {
  std::unique_lock lock(lock_);
  if (!std::exchange(has_begun_, true)) return &nodes_.front();
  ++idle_;
  has_work_.wait(lock, [this] { return is_stopped() || !waiting_.empty(); });
  --idle_;
  return is_stopped() ? nullptr : &begin_queued(*waiting_.begin()->second);
}

Node& Tree::begin_queued(Node& node) {
  if (const auto place = std::exchange(node.in_queue, {})) waiting_.erase(*place);
  return begin(node, node.to_try);
}

Node& Tree::descend(Node& node, Choice thread) {
  const std::scoped_lock lock(lock_);
  return begin(node, only(thread));
}

void Tree::publish(Node& child, const Footprint& footprint) {
  Node& parent = *child.parent;
  const Option& option = parent.options[child.option];
  const std::scoped_lock lock(lock_);
  child.footprint = &parent.footprints.emplace(child.option, footprint).first->second;
  for (const Sleeper& sleeper : parent.sleepers) {
    if (sleeper.thread != option.move.thread && footprint.commutes_with(*sleeper.footprint))
      child.sleepers.push_back(sleeper);
  }
  parent.statuses[child.option] = Status::taken;
  if (has_taken_all_like(parent, child.option))
    parent.sleepers.push_back({option.move.thread, option.source, child.footprint});
}

void Tree::want(Node& node, ThreadSet threads) {
  if ((threads & node.half_asleep) != 0) threads = node.enabled;
  if ((threads & ~node.to_try.load(std::memory_order_relaxed)) == 0) return;
  const std::scoped_lock lock(lock_);
  node.to_try |= threads;
  queue(node);
}

std::optional<Visited::State> Tree::find(std::uint64_t state,
                                         std::vector<const Visited::Move*>& steps) {
  const std::scoped_lock lock(lock_);
  const Visited::State* known = visited_.find(state);
  if (known == nullptr) return {};
  const Visited::Moves& later = *known->later;
  steps.clear();
  for (auto bit = later.find_first(); bit != Visited::Moves::npos; bit = later.find_next(bit))
    steps.push_back(&visited_.move(bit));
  return *known;
}

void Tree::add_later(Node& node, Choice thread, const Footprint& footprint) {
  const std::scoped_lock lock(lock_);
  visited_.add(node.later, thread, footprint);
}

Node* Tree::close(Node& leaf, bool is_an_execution) {
  std::list<Node> closed;  // freed once the lock is let go
  const std::scoped_lock lock(lock_);
  executions_ += is_an_execution ? 1 : 0;
  Node* node = &leaf;
  for (; node->open_children == 0 && !node->in_queue; node = node->parent) {
    if (node->state) visited_.remember(*node->state, node->options_asleep, node->later);
    closed.splice(closed.end(), nodes_, node->self);
    if (node->parent == nullptr) {
      is_over_ = true;
      has_work_.notify_all();
      return nullptr;
    }
    Visited::merge(node->parent->later, std::move(node->later));
    if (!node->timed_out) visited_.add(node->parent->later, node->move().thread, *node->footprint);
    --node->parent->open_children;
  }
  while (node != nullptr && !node->in_queue) node = node->parent;
  return node == nullptr ? nullptr : &begin_queued(*node);
}

void Tree::stop() {
  const std::scoped_lock lock(lock_);
  is_over_ = true;
  has_work_.notify_all();
}

// Each move that waits is taken to cost what those beside it have cost so far.
double Tree::share_done(const Node& leaf) {
  const std::scoped_lock lock(lock_);
  double left = 1;
  for (const Node* node = leaf.parent; node != nullptr; node = node->parent) {
    const auto begun =
        std::ranges::count_if(node->statuses, [](Status each) { return each >= Status::begun; });
    left += static_cast<double>(count_untried(*node) * (executions() - node->executions_before)) /
            static_cast<double>(begun);
  }
  return static_cast<double>(executions()) / (static_cast<double>(executions()) + left);
}

}  // namespace ringside::engine
