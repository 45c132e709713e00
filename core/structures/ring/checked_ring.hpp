/// The ring, with its promises checked around its steps. It never asks which flaw is on.
#pragma once

#include <algorithm>
#include <format>
#include <map>

#include "engine/observed/ghost.hpp"
#include "engine/observed/probes.hpp"
#include "structures/ring/record_index.hpp"
#include "structures/ring/ring_flaws.hpp"

namespace ringside::core {

/// Where readers are counted, and how many at each place.
using Standings = std::map<Offset, std::vector<ThreadId>>;

/// Stands for all the players' `stands`.
inline constexpr Label standing{"stands"};

template <class Sync, class World>
class CheckedRing : public with_ring_flaws<Ring<Sync>> {
  using Base = with_ring_flaws<Ring<Sync>>;

 public:
  CheckedRing(World& world, std::size_t capacity, Guard guard, const Flaw* flaw)
      : Base(flaw, capacity, guard), world_(world) {}

  // For the writer's thread, or while no thread runs.
  [[nodiscard]] Offset head() const { return this->writer_.head; }
  [[nodiscard]] Offset tail() const { return this->writer_.tail; }
  /// What stopped the last scan, if a barrier did.
  std::optional<Offset> take_barrier_met() { return std::exchange(writing_.barrier_met, {}); }

  /// For any thread.
  [[nodiscard]] Offset head_seen() const { return head_seen_.get(); }
  [[nodiscard]] Offset peek_tail() const { return engine::peek(this->tail_); }

  void raise_count(Offset at) {
    Base::raise_count(at);
    if (const Offset head = head_seen_.get(); at < head) {
      engine::fail(ring_violation("raised-payload"), place(at),
                   "a reader stands at offset {}, which was recycled: the head is at {}, and the "
                   "byte that it raised is no longer a reader count",
                   number(at), number(head));
    }
    world_.player().stands.push_back(at);
    engine::changes(standing);
  }

  void lower_count(Offset at) {
    if (const Offset head = head_seen_.get(); at < head)
      engine::observer().fail(recycled_under_reader(at, head));
    Base::lower_count(at);
    auto& stands = world_.player().stands;
    // When the run is torn down, the caretaker lowers the counts of others.
    if (const auto found = std::ranges::find(stands, at); found != stands.end())
      stands.erase(found);
    engine::changes(standing);
  }

  Offset freeze_head() {
    const Offset head = engine::retrying([&] { return Base::freeze_head(); });
    world_.player().attaching = true;
    return head;
  }
  void thaw_head() {
    Base::thaw_head();
    world_.player().attaching = false;
  }

  bool take_place() {
    const bool taken = engine::retrying([&] { return Base::take_place(); });
    if (taken && is_near_the_limit()) {
      if (const std::uint64_t last = last_to_leave_.get()) std::ignore = farewells_.at(last).read();
    }
    return taken;
  }

  /// A reader's leaving must happen before the next one takes its place. The race detector sees to
  /// that, by way of a plain variable that the one writes and the other reads.
  void give_up_place() {
    if (!is_near_the_limit()) return Base::give_up_place();
    const std::uint64_t farewell =
        engine::digest(engine::observer().id(), ++world_.player().leavings);
    std::ignore = farewells_.try_emplace(farewell, Label{"reader's place"}).first->second.write();
    Base::give_up_place();
    last_to_leave_.set(farewell);
  }

  bool make_room(std::uint64_t size, std::size_t capacity) {
    bool made = false;
    engine::by_result([&] {
      made = Base::make_room(size, capacity);
      return made ? Offset{UINT64_MAX} : writing_.barrier_met.value_or(tail());
    });
    return made;
  }

  void clear_head_flags() {
    engine::retrying([&] { Base::clear_head_flags(); });
  }

  bool is_barrier(Offset at) {
    const engine::Purpose purpose(RingPurpose::scan);
    const bool barrier = Base::is_barrier(at);
    if (barrier) writing_.barrier_met = at;
    return barrier;
  }

  bool move_head(Offset to) {
    const bool moved = Base::move_head(to);
    if (moved) head_seen_.set(to);
    return moved;
  }

  void read_records(Offset& at, Offset tail, auto wanted, auto visit) {
    Base::read_records(at, tail, wanted, visit);
    if (at < tail && wanted()) {
      engine::fail(ring_violation("bad-message"), place(at),
                   "the length at offset {} runs past the tail", number(at) + 1);
    }
  }

  void publish(Offset tail) {
    const Offset at = this->tail();
    writing_.copied_to = tail;
    Base::publish(tail);
    writing_.index.add(at, this->totals().written, head());
  }

  [[nodiscard, gnu::noinline]] static engine::Violation recycled_under_reader(Offset at,
                                                                              Offset head) {
    return {ring_violation("recycled-under-reader"),
            std::format("the head has moved to {}, past a reader that still stands at offset {}",
                        number(head), number(at)),
            place(at)};
  }

  /// Each RC must be the number of readers that stand there.
  [[nodiscard]] engine::Verdict check_counts(const Standings& standings, bool every_record) const {
    const auto check = [&](Offset at) -> engine::Verdict {
      const auto found = standings.find(at);
      const std::size_t readers = found == standings.end() ? 0 : found->second.size();
      if (this->bytes_[at] == readers) return {};
      return engine::latent({ring_violation("bad-count"),
                             std::format("the count at offset {} is {}, but {} stand there",
                                         number(at), this->bytes_[at], readers),
                             place(at)});
    };
    for (const auto& [at, readers] : standings) {
      if (auto verdict = check(at)) return verdict;
    }
    if (!every_record && this->used() > quick_check_bytes) return {};
    for (Offset at = head();;) {
      if (auto verdict = check(at)) return verdict;
      const auto record = record_at(this->bytes_, at, tail());
      if (!record) return {};
      at = record->next;
    }
  }

  void draw(const Viewport& viewport, const Standings& standings, RingPicture& picture) const {
    const std::uint64_t word = engine::peek(this->head_);
    picture.capacity = this->capacity();
    picture.head = number(head_word::offset(word));
    picture.tail = number(peek_tail());
    picture.guard = this->guard_;
    picture.busy = (word & head_word::busy) != 0;
    picture.dirty = (word & head_word::dirty) != 0;
    picture.totals = this->totals();
    picture.unpublished = writing_.copied_to - tail();
    for (const auto& [at, readers] : standings) {
      picture.barriers.push_back({number(at), this->bytes_[at], readers});
    }
    writing_.index.draw(this->bytes_, viewport, picture);
  }

 private:
  static constexpr std::uint64_t quick_check_bytes = 16 << 10;

  [[nodiscard]] bool is_near_the_limit() const {
    return world_.has_a_crowd && engine::watched() && engine::observer().is_fiber &&
           engine::observer().id() != engine::setup_thread;
  }

  static Label place(Offset at) { return {"count", number(at)}; }

  World& world_;
  struct alignas(cache_line) {
    std::optional<Offset> barrier_met;
    Offset copied_to{};
    RecordIndex index;
  } writing_;
  alignas(cache_line) engine::Ghost<Offset> head_seen_{{"head seen"}};
  engine::Ghost<std::uint64_t> last_to_leave_{{"last to leave"}};
  std::map<std::uint64_t, typename Sync::template Plain<char>> farewells_;
};

}  // namespace ringside::core
