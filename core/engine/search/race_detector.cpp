#include "engine/search/race_detector.hpp"

#include <bit>

namespace ringside::engine {

namespace {

std::uintptr_t begin_of(Extent extent) { return reinterpret_cast<std::uintptr_t>(extent.address); }

bool acquires(std::memory_order order) {
  return order != std::memory_order_relaxed && order != std::memory_order_release;
}

bool releases(std::memory_order order) {
  return order != std::memory_order_relaxed && order != std::memory_order_acquire;
}

}  // namespace

RaceDetector::RaceDetector(std::size_t threads, const std::optional<Site>& weakened)
    : weakened_(weakened), clocks_(threads), fenced_(threads) {
  for (std::size_t thread = 0; thread < threads; ++thread) clocks_[thread].set(thread, 1);
}

void RaceDetector::observe(std::size_t thread, const Access& access) {
  if (access.is_atomic()) return observe_atomic(thread, access);
  if (access.takes_lock() || access.frees_lock()) return observe_lock(thread, access);
  if (access.action == Action::fence) {
    clocks_[thread].join(fenced_[thread].to_acquire);
    return release(thread, fenced_[thread].to_release);
  }
  if (access.action == Action::renew) return forget(access.extent);
  if (access.action != Action::read && access.action != Action::write) return;
  for (const Extent extent : {access.extent, access.wrapped}) {
    if (extent.size > 0) use(thread, access, extent, access.action == Action::write);
  }
}

std::uint64_t RaceDetector::digest(std::uint64_t running) const {
  if (race_) return 1;
  std::uint64_t sum = 0;
  for (const auto& [begin, past] : past_) {
    const auto follows = [&](const VectorClock& clock) {
      return past.time <= clock[past.side.thread];
    };
    std::uint64_t unordered = 0;
    for (std::size_t thread = 0; thread < clocks_.size(); ++thread) {
      if (!follows(clocks_[thread])) unordered |= running & std::uint64_t{1} << thread;
    }
    if (unordered == 0) continue;
    std::uint64_t carriers = 0;
    for (const auto& [address, released] : released_) {
      const bool by_writers = follows(released.by_writers);
      if (by_writers || follows(released.by_sharers))
        carriers += engine::digest(released.label, by_writers);
    }
    for (std::size_t thread = 0; thread < clocks_.size(); ++thread) {
      const bool is_unordered = (unordered >> thread & 1) != 0;
      const bool will_acquire = is_unordered && follows(fenced_[thread].to_acquire);
      const bool can_release = (running >> thread & 1) != 0 && follows(fenced_[thread].to_release);
      if (will_acquire || can_release)
        carriers += engine::digest(thread, will_acquire, can_release);
    }
    // Values share a label, and are told apart by what they hold.
    const std::uint64_t value =
        past.digest_at == nullptr ? 0 : past.digest_at(std::bit_cast<const void*>(begin));
    sum += engine::digest(past.side.label, value, past.end - begin, past.side.writes, past.atomic,
                          unordered, carriers);
  }
  return sum;
}

void RaceDetector::observe_atomic(std::size_t thread, const Access& access) {
  const bool writes = access.action != Action::load && !access.failed;
  std::memory_order order = access.failed ? access.failure_order : access.order;
  if (weakened_ && access.where.line() == weakened_->line &&
      access.where.file_name() == weakened_->file) {
    order = std::memory_order_relaxed;
  }
  VectorClock& released = released_by(access).by_writers;
  if (access.action == Action::store) {
    released = {};  // A store ends the release sequence. A read-modify-write carries it on.
  } else {
    (acquires(order) ? clocks_[thread] : fenced_[thread].to_acquire).join(released);
  }
  if (access.in_buffer) use(thread, access, access.extent, writes);
  if (writes && releases(order)) release(thread, released);
  if (writes && !releases(order)) released.join(fenced_[thread].to_release);
}

void RaceDetector::observe_lock(std::size_t thread, const Access& access) {
  Released& lock = released_by(access);
  if (access.frees_lock())
    return release(thread, access.action == Action::unlock ? lock.by_writers : lock.by_sharers);
  clocks_[thread].join(lock.by_writers);
  if (access.action == Action::lock) clocks_[thread].join(lock.by_sharers);
}

RaceDetector::Released& RaceDetector::released_by(const Access& access) {
  Released& released = released_[begin_of(access.extent)];
  released.label = access.label;
  return released;
}

void RaceDetector::release(std::size_t thread, VectorClock& into) {
  into.join(clocks_[thread]);
  clocks_[thread].set(thread, clocks_[thread][thread] + 1);
}

void RaceDetector::use(std::size_t thread, const Access& access, Extent extent, bool writes) {
  const std::uintptr_t begin = begin_of(extent);
  const Past now{begin + extent.size,
                 {thread, writes, access.label, access.where},
                 clocks_[thread][thread],
                 access.is_atomic(),
                 access.is_atomic() ? nullptr : access.digest_at};
  const bool plain_write = writes && !now.atomic;
  for (auto each = first_near(begin); each != past_.end() && each->first < now.end;) {
    const Past& past = each->second;
    const bool ordered = past.time <= clocks_[thread][past.side.thread];
    const bool conflicts =
        past.end > begin && (writes || past.side.writes) && !(now.atomic && past.atomic);
    if (conflicts && !ordered && !race_) race_ = {past.side, now.side};
    // Whatever would race with a covered access races with this one too.
    const bool covered = ordered && each->first >= begin && past.end <= now.end &&
                         (plain_write || (past.atomic == now.atomic && past.side.writes == writes));
    each = covered ? past_.erase(each) : std::next(each);
  }
  if (plain_write) released_.erase(released_.lower_bound(begin), released_.lower_bound(now.end));
  longest_ = std::max(longest_, extent.size);
  past_.emplace(begin, now);
}

void RaceDetector::forget(Extent extent) {
  past_.erase(past_.lower_bound(begin_of(extent)),
              past_.lower_bound(begin_of(extent) + extent.size));
}

std::pmr::multimap<std::uintptr_t, RaceDetector::Past>::iterator RaceDetector::first_near(
    std::uintptr_t begin) {
  return past_.upper_bound(begin - longest_);
}

}  // namespace ringside::engine
