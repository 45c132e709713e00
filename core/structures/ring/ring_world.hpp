#pragma once

#include <format>
#include <memory>
#include <optional>

#include "structures/ring/ring_player.hpp"

namespace ringside::core {

template <class Sync>
class RingWorld final : public WorldOf<RingWorld<Sync>, RingPlayer<Sync, RingWorld<Sync>>> {
  using Checked = CheckedRing<Sync, RingWorld>;

 public:
  explicit RingWorld(const Scenario& scenario)
      : seed(scenario.size("seed")),
        has_a_crowd(scenario.uses(RingVerb::crowd)),
        ring_(std::make_unique<Checked>(*this, scenario.value("capacity"),
                                        scenario.choice<Guard>("guard"), scenario.flaw)) {
    this->add_caretaker();
    retune(scenario);
  }
  // Readers detach as they go, so they must go before the ring.
  ~RingWorld() override { this->remove_players(); }

  std::string retune(const Scenario& scenario) override {
    payload_min = scenario.size("payload_min");
    payload_max = scenario.size("payload_max");
    resume_every = scenario.size("resume_every");
    wanted_capacity =
        scenario.size("capacity") == ring_->capacity() ? 0 : scenario.size("capacity");
    return {};
  }

  Verdict check_always() override {
    engine::looks_at(standing);
    const Offset head = ring_->head_seen();
    for (const auto& player : this->players_) {
      for (const Offset at : player->stands) {
        if (at < head) return Checked::recycled_under_reader(at, head);
      }
    }
    return {};
  }

  Verdict check_at_rest(World::Depth depth) override {
    for (const auto& player : this->players_) {
      const auto position = player->waiting_at();
      if (position && *position != ring_->tail()) return lost_wakeup(*position);
    }
    const RingTotals totals = ring_->totals();
    if (this->total().offered != totals.written + totals.dropped + totals.too_large) {
      return engine::Violation{ring_violation("bad-totals"),
                               "offered is not written + dropped + too large"};
    }
    return ring_->check_counts(standings(), depth == World::Depth::whole);
  }

  std::vector<Counter> counters() override {
    const RingTotals totals = ring_->totals();
    const RingCounts counts = this->total();
    return {{"offered", counts.offered},
            {"written", totals.written},
            {"dropped", totals.dropped},
            {"too_large", totals.too_large},
            {"delivered", counts.delivered}};
  }

  std::vector<Gauge> gauges() override {
    std::vector<Gauge> lags;
    for (const auto& player : this->players_) {
      if (player->stands.empty()) continue;
      const Offset at = std::ranges::min(player->stands);
      lags.push_back({"", static_cast<double>(ring_->tail() - at), player->id()});
    }
    return lags;
  }

  std::shared_ptr<const Picture> picture(const Viewport& viewport) override {
    auto picture = std::make_shared<RingPicture>();
    ring_->draw(viewport, standings(), *picture);
    picture->dropping = dropping;
    picture->wanted_capacity = wanted_capacity;
    return picture;
  }

  std::vector<ThreadId> blame(const engine::Access& wait) override {
    if (!wait.is("busy")) return {};
    return this->players_who([](const auto& player) { return player.attaching; });
  }

  Checked& ring() { return *ring_; }

  [[nodiscard]] static engine::Violation lost_wakeup(Offset position) {
    return {
        ring_violation("lost-wakeup"),
        std::format("a reader sleeps at offset {} with a message waiting for it", number(position)),
        Label{"count", number(position)}};
  }

  // Changed only while no thread runs.
  const std::uint64_t seed;
  const bool has_a_crowd;  ///< So a reader may take the very place that another has left.
  std::uint64_t payload_min = 0;
  std::uint64_t payload_max = 0;
  std::uint64_t resume_every = 0;
  std::optional<Offset> saved_in_setup;

  // The writer's own.
  alignas(cache_line) std::uint64_t wanted_capacity = 0;
  std::optional<RingPicture::Drop> dropping;

 private:
  [[nodiscard]] Standings standings() const {
    Standings standings;
    for (const auto& player : this->players_) {
      for (const Offset at : player->stands) standings[at].push_back(player->id());
    }
    return standings;
  }

  alignas(cache_line) std::unique_ptr<Checked> ring_;
};

}  // namespace ringside::core
