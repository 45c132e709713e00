/// A replicated log's dealings with the three structures. It is a workload, not consensus: there is
/// one process, and an election is a flag.
///
///     clients --append--> window --slide--> leader --announce--> queue --> ring --> readers
///                           ^ followers acknowledge, and the last of a quorum commits
///
/// Each structure is in its own world, which checks its promises as it would anywhere.
#pragma once

#include <deque>

#include "engine/observed/ghost.hpp"
#include "engine/observed/observed.hpp"
#include "model/world.hpp"
#include "structures/log/log_picture.hpp"
#include "structures/notify/notify_world.hpp"
#include "structures/ring/ring_world.hpp"
#include "structures/window/window_player.hpp"

namespace ringside::core {

inline constexpr Phrase log_phrases[]{
    {"see-leader", "sees that {0:the leader is new|there is a leader}"},
    {"become-leader", "{0:becomes the new leader|is now the established leader}"},
    {"see-acks", "looks at the entry's acknowledgements"},
    {"acknowledge", "gives entry {0} acknowledgement number {1}"},
    {"no-leader", "waits for the sync barrier"},
    {"elected", "is elected for term {0}", Tone::trouble},
};
using LogFacts = Facts<log_phrases>;

enum class LogVerb : std::uint8_t { append, ack, commit, elect, sync_barrier, attach, read };

class LogWorld;
using LogQueue = NotifyWorld<engine::Observed>;
using LogRing = RingWorld<engine::Observed>;

class LogPlayer final : public Player {
 public:
  LogPlayer(LogWorld& world, const Part& part);

  void prepare() override { ring_.prepare(); }
  void leave() override;
  /// The listener's work, on whichever thread is dispatching.
  void write_to_ring();

  std::uint64_t counts = 0;  ///< Acknowledgements.

 private:
  Outcome play(const std::stop_token& stop) override;
  void perform(const Operation& operation, const std::stop_token& stop) override;

  bool follow();
  bool lead();
  bool append();
  bool acknowledge(std::uint64_t id);
  bool commit();
  void elect();
  bool write_barrier();

  LogWorld& world_;
  WindowUser& window_;
  NotifyPlayer<engine::Observed, LogQueue>& queue_;
  RingPlayer<engine::Observed, LogRing>& ring_;
  std::uint64_t lowest_unacknowledged_ = 0;
  std::uint64_t acknowledged_ = 0;  // one bit for each id from there
};

class LogWorld final : public WorldOf<LogWorld, LogPlayer> {
 public:
  explicit LogWorld(const Scenario& scenario);

  void remove_player(ThreadId id) override;
  std::string retune(const Scenario& scenario) override;
  Verdict check_always() override;
  Verdict check_at_rest(Depth depth) override;
  Verdict close() override;
  [[nodiscard]] bool gave_up_a_check() const override { return window_->gave_up_a_check(); }
  std::vector<Counter> counters() override;
  std::vector<Gauge> gauges() override;
  std::shared_ptr<const Picture> picture(const Viewport& viewport) override;
  std::vector<ThreadId> blame(const engine::Access& wait) override;

 private:
  friend LogPlayer;
  template <class T>
  using Atomic = engine::Observed::Atomic<T>;

  std::array<World*, 3> parts() { return {window_.get(), queue_.get(), ring_.get()}; }
  Verdict first_of(const std::function<Verdict(World&)>& check);

  const std::uint64_t seed_;
  std::unique_ptr<World> window_;
  std::unique_ptr<World> queue_;
  std::unique_ptr<World> ring_;

  // Changed only while no thread runs.
  std::uint64_t quorum_ = 1;
  std::uint64_t elections_wanted_ = 0;
  bool has_clients_ = false;

  engine::Observed::SpinLock append_lock_{{"append lock"}};
  // Under that lock.
  engine::Ghost<std::uint64_t> next_id_{{"next id"}};
  std::uint64_t term_ = 1;
  std::uint64_t past_barrier_ = 0;
  bool was_full_ = false;
  bool barrier_refused_ = false;

  Atomic<bool> established_{{"leader"}, true};
  std::deque<Atomic<std::uint64_t>> acks_;  // for each slot: id << 8 | acknowledgements
  std::atomic<std::uint64_t> committed_{0};
};

}  // namespace ringside::core
