#pragma once

#include <atomic>
#include <format>
#include <map>
#include <memory>
#include <optional>

#include "structures/window/window_player.hpp"

namespace ringside::core {

template <int Scheme, class Sync>
class WindowWorld final : public WorldOf<WindowWorld<Scheme, Sync>,
                                         WindowPlayer<Scheme, Sync, WindowWorld<Scheme, Sync>>> {
  using Checked = CheckedWindow<Scheme, Sync, WindowWorld>;
  using Base = WorldOf<WindowWorld, WindowPlayer<Scheme, Sync, WindowWorld>>;
  using Flag = typename Sync::template Atomic<bool>;

 public:
  explicit WindowWorld(const Scenario& scenario)
      : seed(scenario.size("seed")), asks_for_end(scenario.uses(WindowVerb::end)) {
    this->add_caretaker();
    const WindowSizes sizes{scenario.size("common_size"), scenario.size("special_size")};
    window_ = std::make_unique<Checked>(*this, sizes, scenario.flaw);
    add_flags(scenario.setup);
    for (const ThreadGroup& group : scenario.threads) add_flags(group.script);
    retune(scenario);
  }
  // Handles are reverted as they go, so they must go before the window.
  ~WindowWorld() override { this->remove_players(); }

  void remove_player(ThreadId id) override {
    if (window_) this->player().end = end();
    Base::remove_player(id);
  }

  std::string retune(const Scenario& scenario) override {
    overlap = scenario.choice<bool>("overlap");
    return {};
  }

  Verdict check_always() override {
    const EntryId start = window_->peek_start();
    const EntryId base = window_->peek_base();
    if (start < start_seen_) return Checked::fell("start", start_seen_, start);
    if (base < base_seen_) return engine::latent(Checked::fell("last_start", base_seen_, base));
    start_seen_ = start;
    base_seen_ = base;
    return {};
  }

  Verdict check_at_rest(World::Depth depth) override {
    const EntryId start = window_->peek_start();
    if (window_->peek_base() != start) {
      return engine::Violation{window_violation("left-behind"),
                               "at rest, last_start has not caught up with start",
                               Label{"last_start"}};
    }
    const std::size_t slots = window_->sizes().special;
    const std::size_t count = depth == World::Depth::whole ? slots : std::min(slots, most_samples);
    for (std::size_t i = 0; i < count; ++i) {
      if (Verdict verdict = check_entry(start + i)) return verdict;
    }
    return {};
  }

  Verdict close() override {
    window_.reset();
    const WindowCounts counts = this->total();
    if (counts.released == counts.accepted) return history.check();
    return engine::Violation{
        counts.released < counts.accepted ? window_violation("leak") : engine::double_free_kind,
        std::format("{} values were accepted, but {} were released", counts.accepted,
                    counts.released)};
  }

  std::vector<Counter> counters() override {
    const WindowCounts counts = this->total();
    return {{"accepted", counts.accepted},
            {"refused", counts.refused},
            {"got", counts.got},
            {"slid", counts.slid},
            {"released", counts.released}};
  }

  std::vector<Gauge> gauges() override {
    const EntryId start = window_->peek_start();
    std::vector<Gauge> gauges{{"end − start", static_cast<double>(end() - start)}};
    if (Scheme == 2) {
      gauges.push_back(
          {"to clean", static_cast<double>(start - std::min(start, window_->peek_base()))});
    }
    return gauges;
  }

  std::shared_ptr<const Picture> picture(const Viewport& viewport) override {
    auto picture = std::make_shared<WindowPicture>();
    const auto [common, slots] = window_->sizes();
    const EntryId base = window_->peek_base();
    picture->scheme = Scheme;
    picture->common_size = common;
    picture->special_size = slots;
    picture->base = number(base);
    picture->start = number(window_->peek_start());
    picture->end = number(end());

    const std::uint64_t count = std::min<std::uint64_t>(viewport.count, slots);
    const std::uint64_t first = std::min(viewport.first.value_or(0), slots - count);
    for (std::uint64_t i = first; i < first + count; ++i)
      picture->entries.push_back(draw_entry(base + i));
    picture->sample_stride = (slots + most_samples - 1) / most_samples;
    for (std::uint64_t i = 0; i < slots; i += picture->sample_stride) {
      const auto& entry = window_->entry_at(window_->slot_of(base + i));
      const auto chain = chain_of(entry, 1);
      picture->samples.push_back({state_of(entry), !chain.empty() && chain.back().pending});
    }
    const auto id_in = [&](std::size_t slot) {
      return number(base) + (slot + slots - window_->slot_of(base)) % slots;
    };
    for (const auto& player : this->players_) {
      for (const std::size_t slot : player->pins) picture->held_ids.push_back(id_in(slot));
      if (const auto slot = player->locked_slot) picture->held_ids.push_back(id_in(*slot));
    }
    return picture;
  }

  std::vector<ThreadId> blame(const engine::Access& wait) override {
    const std::size_t slot = window_->slot_of(EntryId{wait.label.index});
    if (wait.is("readers")) return pinners_of(slot);
    return wait.is("unlocked") ? lockers_of(slot) : std::vector<ThreadId>{};
  }

  [[nodiscard]] bool gave_up_a_check() const override { return history.gave_up(); }
  bool was_spared_a_deadlock() override { return met_own_handle; }

  Checked& window() { return *window_; }

  auto& flag(std::uint64_t which) { return flags_.at(which); }
  /// Null if no script allows this id to slide.
  Flag* allowance(std::uint64_t id) {
    const auto found = allowances_.find(id);
    return found == allowances_.end() ? nullptr : &found->second;
  }

  /// Deals ids to the setters, each once, while they are below `limit`.
  std::optional<EntryId> next_id_below(EntryId limit) {
    for (auto id = ids_dealt(); id < number(limit);) {
      if (dealt_.compare_exchange_weak(id, id + 1, std::memory_order_relaxed)) return EntryId{id};
    }
    return std::nullopt;
  }
  [[nodiscard]] std::uint64_t ids_dealt() const { return dealt_.load(std::memory_order_relaxed); }

  // Changed only while no thread runs.
  const std::uint64_t seed;
  const bool asks_for_end;  ///< Its check makes all setters meet, so it is kept only then.
  bool overlap = false;

  std::atomic<bool> met_own_handle = false;  ///< A move has stopped there.
  WindowHistory history;                     ///< On fibers only.

 private:
  using Entry = typename Checked::Entry;
  static constexpr std::size_t most_samples = 1024;
  static constexpr std::size_t longest_chain_drawn = 4;

  void add_flags(const Script& script) {
    for (const Operation& operation : script) {
      const std::uint64_t which = operation.number;
      if (operation.is(WindowVerb::allow)) allowances_.try_emplace(which, Label{"allowed", which});
      if (operation.is(WindowVerb::flag) || operation.is(WindowVerb::check))
        flags_.try_emplace(which, Label{"flag", which});
    }
  }

  /// The players keep it, as the window's own end() looks at every slot.
  [[nodiscard]] EntryId end() {
    EntryId end = window_->peek_start();
    for (const auto& player : this->players_) end = std::max(end, player->end);
    // A setter notes its id just before it appends.
    const auto is_empty = [this](EntryId id) {
      return engine::peek(window_->entry_at(window_->slot_of(id)).tail) == nullptr;
    };
    while (end > window_->peek_start() && is_empty(one_before(end))) end = one_before(end);
    return end;
  }

  Verdict check_entry(EntryId id) {
    const Entry& entry = window_->entry_at(window_->slot_of(id));
    const std::uint64_t word = engine::peek(entry.word);
    const Label place{"id", number(id)};
    if (entry_word::is_locked(word)) {
      return engine::Violation{
          window_violation("left-locked"),
          std::format("entry {} is LOCKED, and no thread will unlock it", number(id)), place};
    }
    const std::uint64_t wanted = engine::peek(entry.tail) == nullptr ? 0 : 1;
    if (entry_word::count(word) == wanted) return {};
    return engine::latent(
        {window_violation("bad-count"),
         std::format("entry {} has a count of {} with no reader, so it can never slide out",
                     number(id), entry_word::count(word)),
         place});
  }

  static EntryState state_of(const Entry& entry) {
    const std::uint64_t word = engine::peek(entry.word);
    if (entry_word::is_locked(word)) return EntryState::locked;
    const bool in_use = Scheme == 1 ? entry_word::count(word) > 0 : (word & entry_word::use) != 0;
    return in_use ? EntryState::use : EntryState::null;
  }

  static std::vector<WindowPicture::Value> chain_of(const Entry& entry, std::size_t limit) {
    std::vector<WindowPicture::Value> chain;
    if constexpr (requires { entry.first.value.alive(); }) {
      for (const auto* node = engine::peek(entry.tail);
           node != nullptr && node->value.alive() && chain.size() < limit; node = node->older) {
        const LogValue& value = node->value.peek();
        chain.insert(chain.begin(), {value.version, value.pending, number(value.id)});
      }
    }
    return chain;
  }

  WindowPicture::Entry draw_entry(EntryId id) {
    const std::size_t slot = window_->slot_of(id);
    const Entry& entry = window_->entry_at(slot);
    const std::vector<ThreadId> lockers = lockers_of(slot);
    return {.id = number(id),
            .state = state_of(entry),
            .count = entry_word::count(engine::peek(entry.word)),
            .chain = chain_of(entry, longest_chain_drawn),
            .locked_by = lockers.empty() ? ThreadId{} : lockers.front(),
            .pinned_by = pinners_of(slot)};
  }

  [[nodiscard]] std::vector<ThreadId> pinners_of(std::size_t slot) const {
    return this->players_who(
        [slot](const auto& player) { return std::ranges::count(player.pins, slot) > 0; });
  }
  [[nodiscard]] std::vector<ThreadId> lockers_of(std::size_t slot) const {
    return this->players_who([slot](const auto& player) { return player.locked_slot == slot; });
  }

  std::unique_ptr<Checked> window_;
  std::map<std::uint64_t, Flag> flags_;
  std::map<std::uint64_t, Flag> allowances_;
  EntryId start_seen_{};
  EntryId base_seen_{};
  alignas(cache_line) std::atomic<std::uint64_t> dealt_{0};
};

template <class Sync>
[[nodiscard]] std::unique_ptr<World> make_window_world(const Scenario& scenario) {
  const std::string scheme = scenario.text("scheme");
  if (scheme == "1") return std::make_unique<WindowWorld<1, Sync>>(scenario);
  if (scheme == "2") return std::make_unique<WindowWorld<2, Sync>>(scenario);
  return std::make_unique<WindowWorld<3, Sync>>(scenario);
}

}  // namespace ringside::core
