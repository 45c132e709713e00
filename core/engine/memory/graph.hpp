/// An execution as the memory model sees it: each thread's events in program order (sb), the store
/// that each read takes its value from (rf), and each variable's stores in one order (mo).
/// The names in brackets are those of RC11. It holds no rule of the model.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "engine/events/access.hpp"
#include "engine/memory/vector_clock.hpp"

namespace ringside::engine {

using EventId = std::uint32_t;
using VariableId = std::uint32_t;
inline constexpr std::uint32_t nothing = UINT32_MAX;

/// A read-modify-write is two events: a read, and then a write that is an update.
struct Event {
  enum class Kind : std::uint8_t { read, write, fence, other };

  Kind kind = Kind::other;
  std::memory_order order = std::memory_order_relaxed;
  bool is_update = false;
  bool is_stale = false;  ///< There was a newer store when it was added.
  std::uint32_t thread = 0;
  std::uint32_t time = 0;  ///< Counted from 1 in each thread. A variable's first value has 0.
  std::uint32_t step = nothing;
  VariableId variable = nothing;
  EventId store = nothing;  ///< That it reads, or itself if it writes.
  std::uint32_t place = 0;  ///< Of a write, among its variable's stores.
  std::uint64_t value = 0;  ///< Of a write.

  VectorClock past{};      ///< All that happens before it (hb), and itself.
  VectorClock released{};  ///< Of a write: what an acquire learns by reading it.
  VectorClock sc_past{};   ///< If seq_cst: the seq_cst events that precede it (psc), and itself.

  // The thread's latest event of a kind, up to and including this one. The first four are times.
  std::uint32_t last_elsewhere = 0;  ///< Before this one, and not on its variable.
  std::uint32_t last_seq_cst = 0;
  std::uint32_t last_seq_cst_fence = 0;
  std::uint32_t last_seq_cst_here = 0;  ///< On its variable.
  EventId last_write_here = nothing;
  EventId last_seq_cst_write_here = nothing;

  [[nodiscard]] bool is_seq_cst() const { return order == std::memory_order_seq_cst; }
  [[nodiscard]] bool writes() const { return kind == Kind::write; }
  [[nodiscard]] bool is_in(const VectorClock& clock) const { return time <= clock[thread]; }
};

class Graph {
 public:
  using Events = boost::container::small_vector<EventId, 6>;

  struct Variable {  // NOLINT(bugprone-exception-escape): a small_vector's move could allocate.
    Label label;
    std::uint64_t key;  ///< The label's digest.
    DigestAt digest_at;
    Events stores;
    boost::container::small_vector<Events, 3> accesses;  ///< Of each thread.
  };

  explicit Graph(std::size_t threads);

  [[nodiscard]] std::size_t thread_count() const { return threads_.size(); }
  [[nodiscard]] std::size_t size() const { return events_.size(); }
  [[nodiscard]] const Event& operator[](EventId event) const { return events_[event]; }
  [[nodiscard]] Event& operator[](EventId event) { return events_[event]; }
  [[nodiscard]] std::uint32_t time_of(std::size_t thread) const {
    return static_cast<std::uint32_t>(threads_[thread].size() - 1);
  }
  /// At time 0 it is an event that knows nothing.
  [[nodiscard]] const Event& at(std::size_t thread, std::uint32_t time) const {
    return events_[id_at(thread, time)];
  }
  [[nodiscard]] EventId id_at(std::size_t thread, std::uint32_t time) const {
    return threads_[thread][time];
  }

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// `nothing` if no event has used it.
  [[nodiscard]] VariableId find(Label label) const;
  /// If it is new, its first value is the one that this access found.
  VariableId variable_of(const Access& access);
  /// The store with `back` newer ones.
  [[nodiscard]] EventId store_of(VariableId variable, std::uint32_t back) const {
    return variables_[variable].stores.rbegin()[back];
  }

  /// The store that a thread has just read, by a load or an update.
  [[nodiscard]] const Event& last_read_by(std::size_t thread) const {
    const Event& last = at(thread, time_of(thread));
    return events_[(last.is_update ? at(thread, last.time - 1) : last).store];
  }

  /// An access needs its `variable`, and as its `store` the one that it reads or comes just after.
  Event& add(Event event);
  void remove_last();

  /// Of two accesses to a variable, the one of lower rank is coherence-ordered first (eco).
  /// A thread's own accesses never fall in rank.
  [[nodiscard]] std::uint32_t rank(const Event& access) const {
    return 2 * events_[access.store].place + (access.writes() ? 0 : 1);
  }

  /// The thread's last access to the variable that passes a test, which all before it pass too.
  [[nodiscard]] const Event* last_access(VariableId variable, std::size_t thread, auto test) const {
    const Events& accesses = variables_[variable].accesses[thread];
    const auto end = std::partition_point(accesses.begin(), accesses.end(),
                                          [&](EventId each) { return test(events_[each]); });
    return end == accesses.begin() ? nullptr : &events_[end[-1]];
  }
  [[nodiscard]] const Event* last_in(const VectorClock& clock, VariableId variable,
                                     std::size_t thread) const {
    return last_access(variable, thread,
                       [time = clock[thread]](const Event& each) { return each.time <= time; });
  }

  /// The access of highest rank in a clock, or else the variable's first value. `kind` narrows the
  /// choice to writes, or to seq_cst writes.
  [[nodiscard]] const Event& newest(const VectorClock& clock, VariableId variable,
                                    EventId Event::* kind = nullptr) const;

 private:
  void renumber(const Variable& variable, std::size_t from);

  std::vector<Event> events_;
  std::vector<std::vector<EventId>> threads_;
  std::vector<Variable> variables_;
  std::pmr::monotonic_buffer_resource arena_{1024};
  std::pmr::unordered_map<std::uint64_t, VariableId> by_key_{&arena_};
};

}  // namespace ringside::engine
