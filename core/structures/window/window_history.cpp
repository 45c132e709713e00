#include "structures/window/window_history.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <format>
#include <ranges>
#include <span>
#include <unordered_set>

#include "model/wording.hpp"
#include "structures/window/window_terms.hpp"

namespace ringside::core {

namespace {

using Kind = WindowMoment::Kind;

constexpr std::size_t most_states_tried = 200'000;
constexpr std::size_t most_results_told = 4;

/// What is known of an id, and of the flag of that number.
struct Facets {
  std::uint32_t version = 0;
  bool pending = false;
  bool allowed = false;
  bool insisted = false;
  bool flagged = false;
};

struct Bounds {
  std::uint64_t start = 0;
  std::uint64_t base = 0;  ///< The sizes count from here, or from anywhere up to start.
  std::uint64_t end = 0;
  std::uint64_t goal = 0;  ///< That start must have reached when all moves are over.
};

/// Applies a moment, and returns whether the reference allows it.
bool apply(const WindowMoment& moment, Bounds& bounds, std::map<std::uint64_t, Facets>& ids) {
  auto& [start, base, end, goal] = bounds;
  const std::uint64_t id = moment.id;
  Facets& its = ids[moment.kind == Kind::slid ? start : id];
  const bool is_set = id >= start && its.version > 0;
  switch (moment.kind) {
    case Kind::refused: return is_set && !its.pending;
    case Kind::out_of_range: return id < start || id >= base + moment.size;
    case Kind::got: return is_set && its.version == moment.version;
    case Kind::missed: return !is_set;
    case Kind::end_at_most: return end <= id;
    case Kind::end_at_least: return end >= id && (id == 0 || ids[id - 1].version > 0);
    case Kind::saw_flag: return its.flagged;
    case Kind::missed_flag: return !its.flagged;
    case Kind::looked:
      goal = std::max(goal, start);
      while (ids[goal].version > 0 && (!ids[goal].pending || ids[goal].insisted)) ++goal;
      return true;
    case Kind::accepted:
      if (id < start || id >= start + moment.size || (is_set && !its.pending)) return false;
      its.pending = moment.pending;
      end = std::max(end, id + 1);
      return ++its.version == moment.version;
    case Kind::slid: ++start; return its.version > 0 && (!its.pending || its.allowed);
    case Kind::moved: base += id; return true;
    case Kind::allowed: return its.allowed = true;
    case Kind::insisted: return its.insisted = true;
    case Kind::flagged: return its.flagged = true;
  }
  return false;
}

class OrderFinder {
 public:
  using Moments = std::span<const WindowMoment>;

  bool begin_with(Moments setup) {
    return std::ranges::all_of(
        setup, [this](const auto& each) { return apply(each, first_.bounds, ids_); });
  }
  void add_thread(Moments moments) { first_.left.push_back(moments); }

  /// Empty if there are too many to try.
  std::optional<bool> finds_one() {
    std::vector<State> path;
    enter(path, first_);
    while (!path.empty() && seen_.size() < most_states_tried) {
      State& state = path.back();
      if (std::ranges::all_of(state.left, &Moments::empty) &&
          state.bounds.start >= state.bounds.goal)
        return true;
      if (state.to_try.empty()) {
        ids_[state.changed] = state.was;
        path.pop_back();
        continue;
      }
      State next{state.bounds, state.left};
      Moments& moments = next.left[state.to_try.back()];
      state.to_try.pop_back();
      const WindowMoment& moment = moments.front();
      moments = moments.subspan(1);
      next.was = ids_[next.changed = moment.id];
      if (!apply(moment, next.bounds, ids_) || !enter(path, next)) ids_[next.changed] = next.was;
    }
    return path.empty() ? std::optional(false) : std::nullopt;
  }

 private:
  struct State {  // NOLINT(bugprone-exception-escape): a small_vector's move could allocate.
    Bounds bounds;
    boost::container::small_vector<Moments, 4> left;  ///< Of each thread.
    boost::container::small_vector<std::size_t, 4> to_try{};
    std::uint64_t changed = 0;  ///< On the way here.
    Facets was{};
  };

  /// False if it has been here before.
  bool enter(std::vector<State>& path, State state) {
    std::uint64_t key = 0;
    for (std::size_t thread = 0; thread < state.left.size(); ++thread) {
      Moments& left = state.left[thread];
      // What changes nothing loses nothing by coming as early as it can.
      while (!left.empty() && left.front().kind < Kind::accepted &&
             apply(left.front(), state.bounds, ids_))
        left = left.subspan(1);
      if (!left.empty() && left.front().kind >= Kind::accepted) state.to_try.push_back(thread);
      key = engine::digest(key, left.size());
    }
    std::ranges::sort(state.to_try, std::greater(),
                      [&](std::size_t thread) { return state.left[thread].front().time; });
    if (!seen_.insert(engine::digest(key, state.bounds.goal)).second) return false;
    path.push_back(std::move(state));
    return true;
  }

  State first_;
  std::map<std::uint64_t, Facets> ids_;
  std::unordered_set<std::uint64_t> seen_;
};

/// Empty for a moment that is no result.
std::string words_for(const WindowMoment& moment) {
  const std::uint64_t id = moment.id;
  switch (moment.kind) {
    case Kind::accepted: return std::format("sets {}", id);
    case Kind::refused: return std::format("may not overwrite {}", id);
    case Kind::out_of_range: return std::format("finds {} out of range", id);
    case Kind::got: return std::format("gets v{} of {}", moment.version, id);
    case Kind::missed: return std::format("misses {}", id);
    case Kind::end_at_least: return std::format("finds that end is {}", id);
    case Kind::moved: return std::format("slides {} out", id);
    case Kind::allowed: return std::format("allows {}", id);
    case Kind::flagged: return std::format("raises flag {}", id);
    case Kind::saw_flag: return std::format("sees flag {}", id);
    case Kind::missed_flag: return std::format("misses flag {}", id);
    default: return {};
  }
}

std::string words_for(const std::vector<WindowMoment>& moments) {
  std::vector<std::string> results;
  for (const WindowMoment& moment : moments) {
    if (std::string words = words_for(moment); !words.empty()) results.push_back(std::move(words));
  }
  const bool is_long = results.size() > most_results_told;
  return joined(results | std::views::take(most_results_told), ", then ") +
         (is_long ? ", and so on" : "");
}

}  // namespace

void WindowHistory::add(engine::ThreadId thread, WindowMoment moment) {
  moment.time = moments_++;
  threads_[thread].push_back(moment);
}

engine::Verdict WindowHistory::check() {
  OrderFinder finder;
  bool fits = true;
  for (const auto& [thread, moments] : threads_) {
    if (thread == engine::setup_thread) {
      fits = finder.begin_with(moments);
    } else {
      finder.add_thread(moments);
    }
  }
  const std::optional<bool> found = fits ? finder.finds_one() : false;
  gave_up_ = !found.has_value();
  if (found != false) return {};
  std::vector<std::string> parts;
  Label place{"start"};
  for (const auto& [thread, moments] : threads_) {
    if (const auto* miss = item_with(moments, &WindowMoment::kind, Kind::missed))
      place = {"id", miss->id};
    if (thread != engine::setup_thread && parts.size() < most_results_told)
      parts.push_back((parts.empty() ? "one thread " : "another ") + words_for(moments));
  }
  return engine::Violation{window_violation("no-one-order"),
                           "no order of the operations gives these results: " + joined(parts, "; "),
                           place};
}

}  // namespace ringside::core
