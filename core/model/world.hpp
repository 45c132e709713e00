#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "engine/events/actor.hpp"
#include "engine/observed/probes.hpp"
#include "model/frame.hpp"
#include "model/scenario.hpp"

namespace ringside::core {

using engine::Verdict;

/// What one thread is to do: play a role, or follow a script that outlives it.
struct Part {
  ThreadId id{};
  const Role* role = nullptr;
  const Script* script = nullptr;
};

/// A thread's side of a world. Each has cache lines of its own, as it counts what it does.
class alignas(cache_line) Player : public engine::Actor {
 public:
  Player(const Part& part, std::uint64_t seed)
      : part_(part), random_(seed * 1'000'003 + static_cast<std::uint64_t>(number(part.id))) {}

  Outcome work(const std::stop_token& stop) final {
    if (part_.script == nullptr) return play(stop);
    if (next_ == part_.script->size()) return Outcome::finished;
    const Operation& operation = (*part_.script)[next_++];
    activity_ = operation.text;
    perform(operation, stop);
    return Outcome::progress;
  }

  /// Runs before any thread starts, for the roles that are there from the beginning.
  virtual void prepare() {}

  [[nodiscard]] ThreadId id() const { return part_.id; }
  [[nodiscard]] const Part& part() const { return part_; }
  [[nodiscard]] std::size_t operations_left() const {
    return part_.script == nullptr ? 0 : part_.script->size() - next_;
  }

 protected:
  /// One operation of the role.
  virtual Outcome play(const std::stop_token& stop) = 0;
  virtual void perform(const Operation& operation, const std::stop_token& stop) = 0;

  /// From 0 up to but not including `bound`.
  std::uint64_t random_below(std::uint64_t bound) { return (random_() >> 32) * bound >> 32; }

 private:
  Part part_;
  std::size_t next_ = 0;
  // Knuth's MMIX constants. The standard fixes this engine's output on every machine.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>
      random_;
};

/// One structure, the threads' dealings with it, and the checks of its promises.
/// All of this is called while no thread runs, by a caller that is engine::Alone.
class World {
 public:
  enum class Depth : std::uint8_t { quick, whole };

  virtual ~World() = default;

  virtual Player& add_player(const Part& part) = 0;
  /// The player of whoever builds and destroys the world.
  virtual Player& caretaker() = 0;
  /// For a player that has left.
  virtual void remove_player(ThreadId id) = 0;
  /// Takes up the parameters that can change while it runs. Returns a script if one must be run.
  virtual std::string retune(const Scenario& /*scenario*/) { return {}; }

  /// What must hold in every state.
  virtual Verdict check_always() { return {}; }
  /// What must hold when no operation is in progress, other than sleeping. A quick check takes a
  /// time that does not grow with the structure.
  virtual Verdict check_at_rest(Depth depth) = 0;
  /// Drains and destroys the structure. Every player has left. They and the counters
  /// may still be read afterwards.
  virtual Verdict close() { return {}; }
  /// See engine::Subject.
  [[nodiscard]] virtual bool gave_up_a_check() const { return false; }

  [[nodiscard]] virtual std::vector<Counter> counters() = 0;
  [[nodiscard]] virtual std::vector<Gauge> gauges() = 0;
  [[nodiscard]] virtual std::shared_ptr<const Picture> picture(const Viewport& viewport) = 0;
  /// Who keeps a thread in this wait, where it is not a lock.
  [[nodiscard]] virtual std::vector<ThreadId> blame(const engine::Access& /*wait*/) { return {}; }
  /// Whether a call has returned where, at the time of format 1, it would have waited for itself.
  [[nodiscard]] virtual bool was_spared_a_deadlock() { return false; }
};

/// Keeps a world's players. `Self` derives from it, and `Kind` is constructed from a Self and a
/// Part. `Kind::counts` is added up with +=.
template <class Self, class Kind>
class WorldOf : public World {
 public:
  Player& add_player(const Part& part) override {
    const auto slot = static_cast<std::size_t>(number(part.id));
    by_id_.resize(std::max(by_id_.size(), slot + 1));
    players_.push_back(std::make_unique<Kind>(static_cast<Self&>(*this), part));
    return *(by_id_[slot] = players_.back().get());
  }

  Player& caretaker() override { return *players_.front(); }

  void remove_player(ThreadId id) override {
    const auto found = std::ranges::find(players_, id, &Kind::id);
    players_.front()->counts += (*found)->counts;
    const std::unique_ptr<Kind> gone = std::move(*found);
    players_.erase(found);
  }

  /// The calling thread's.
  Kind& player() { return *by_id_[static_cast<std::size_t>(number(engine::observer().id()))]; }

 protected:
  /// Self's constructor calls this first. It stands for whoever builds and destroys the world, and
  /// keeps the counts of players that have gone.
  void add_caretaker() { WorldOf::add_player({.id = engine::caretaker}); }

  /// The caretaker goes last, as it is the one that gives back what the others hold.
  void remove_players() {
    while (players_.size() > 1) remove_player(players_.back()->id());
  }

  [[nodiscard]] auto total() const {
    decltype(Kind::counts) sum{};
    for (const auto& player : players_) sum += player->counts;
    return sum;
  }

  [[nodiscard]] std::vector<ThreadId> players_who(auto test) const {
    std::vector<ThreadId> ids;
    for (const auto& player : players_) {
      if (test(*player)) ids.push_back(player->id());
    }
    return ids;
  }

  std::vector<std::unique_ptr<Kind>> players_;

 private:
  std::vector<Kind*> by_id_;
};

}  // namespace ringside::core
