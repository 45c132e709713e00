/// The memory model: RC11 (Lahav, Vafeiadis, Kang, Hur and Dreyer, "Repairing Sequential
/// Consistency in C/C++11", PLDI 2017), with the release sequences of C++20.
///
/// An execution grows one access at a time. Each takes a place among its variable's stores: a load
/// reads the store there, and a store goes just after it. The paper's four axioms are then:
///
///     coherence     The place is not before a store that happens before the access, or that was
///                   read by something that does.
///     atomicity     Nothing comes between an update and the store that it read.
///     SC            See seq_cst.hpp.
///     no thin air   A load reads only a store that has been made.
///
/// The last place always keeps all four.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/memory/graph.hpp"
#include "engine/memory/orders.hpp"
#include "engine/memory/seq_cst.hpp"

namespace ringside::engine {

class Memory {
 public:
  enum class Axiom : std::uint8_t { coherence, atomicity, seq_cst };

  /// What a thread knows has happened.
  struct Knowledge {
    VectorClock now;
    VectorClock to_release;  ///< At its last release fence. Its relaxed stores carry this.
    VectorClock to_acquire;  ///< What its relaxed loads have picked up, for its next acquire fence.
  };
  /// What taking a lock learns.
  struct Lock {
    Label label;
    const void* address;
    VectorClock by_writers{};
    VectorClock by_sharers{};
  };

  /// Takes back all that one thread adds during its scope. Only atomics and fences may be added.
  class Trial {
   public:
    Trial(Memory& memory, std::size_t thread);
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial();

   private:
    Memory& memory_;
    std::size_t thread_;
    Knowledge knowledge_;
    std::size_t events_;
    std::size_t changes_;
  };

  Memory(std::size_t threads, MemoryModel model);

  /// An atomic access must be settled, and in a place that breaks no axiom.
  void add(std::size_t thread, const Access& access, std::uint32_t step);

  /// How far back coherence lets a thread go in a variable's stores.
  [[nodiscard]] std::uint32_t reach(std::size_t thread, VariableId variable) const;
  /// Settles an access as it would be with `back` newer stores than its place.
  void settle(Access& access, std::uint32_t back) const;
  /// The axiom that a settled access would break.
  [[nodiscard]] std::optional<Axiom> objection(std::size_t thread, const Access& access);
  /// The steps on account of which it would, in order.
  [[nodiscard]] std::vector<std::uint32_t> grounds(std::size_t thread, const Access& access,
                                                   Axiom broken);

  [[nodiscard]] MemoryModel model() const { return model_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Knowledge& knowledge(std::size_t thread) const { return threads_[thread]; }
  [[nodiscard]] const auto& locks() const { return locks_; }
  /// What a thread would know once it had taken a lock now.
  [[nodiscard]] VectorClock after_taking(std::size_t thread, const Access& lock) const;

 private:
  Event& append(std::size_t thread, Event event);
  void read(std::size_t thread, const Access& access, VariableId variable);
  void write(std::size_t thread, const Access& access, VariableId variable);
  void fence(std::size_t thread, Order order);
  void use_lock(std::size_t thread, const Access& access);
  const Event& add_without_edges_out(std::size_t thread, const Access& access);

  MemoryModel model_;
  Graph graph_;
  std::vector<Knowledge> threads_;
  boost::container::small_vector<Lock, 4> locks_;
  seq_cst::Changes changes_;
  std::uint32_t step_ = 0;
  bool has_seq_cst_fence_ = false;
};

}  // namespace ringside::engine
