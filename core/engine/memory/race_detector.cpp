#include "engine/memory/race_detector.hpp"

#include <bit>

namespace ringside::engine {

static std::uintptr_t begin_of(Extent extent) {
  return reinterpret_cast<std::uintptr_t>(extent.address);
}

void RaceDetector::observe(const Access& access, const Event& event) {
  if (access.in_buffer) return use(access, event, access.extent, access.stores());
  if (access.action == Action::renew) return forget(access.extent);
  if (access.action != Action::read && access.action != Action::write) return;
  for (const Extent extent : {access.extent, access.wrapped}) {
    if (extent.size > 0) use(access, event, extent, access.action == Action::write);
  }
}

std::uint64_t RaceDetector::digest(const Outlook& outlook) const {
  if (race_) return 1;
  std::uint64_t sum = 0;
  for (const auto& [begin, past] : past_) {
    const auto follows = [&](const Outlook::Carrier& carrier) {
      return past.time <= carrier.clock[past.side.thread];
    };
    if (std::ranges::all_of(outlook.carriers().first(outlook.runners().size()), follows)) continue;
    std::uint64_t carriers = 0;
    for (const Outlook::Carrier& each : outlook.carriers())
      carriers += follows(each) ? each.name : 0;
    // Values share a label, and are told apart by what they hold.
    const std::uint64_t value =
        past.digest_at == nullptr ? 0 : past.digest_at(std::bit_cast<const void*>(begin));
    sum += engine::digest(past.side.label, value, past.end - begin, past.side.writes, past.atomic,
                          carriers);
  }
  return sum;
}

void RaceDetector::use(const Access& access, const Event& event, Extent extent, bool writes) {
  const std::uintptr_t begin = begin_of(extent);
  const Past now{begin + extent.size,
                 {event.thread, writes, access.label, access.where, event.step},
                 event.time,
                 access.is_atomic(),
                 access.is_atomic() ? nullptr : access.digest_at};
  const bool plain_write = writes && !now.atomic;
  for (auto each = past_.upper_bound(begin - longest_);
       each != past_.end() && each->first < now.end;) {
    const Past& past = each->second;
    const bool ordered = past.time <= event.past[past.side.thread];
    const bool conflicts =
        past.end > begin && (writes || past.side.writes) && !(now.atomic && past.atomic);
    if (conflicts && !ordered && !race_) race_ = {past.side, now.side};
    // Whatever would race with a covered access races with this one too.
    const bool covered = ordered && each->first >= begin && past.end <= now.end &&
                         (plain_write || (past.atomic == now.atomic && past.side.writes == writes));
    each = covered ? past_.erase(each) : std::next(each);
  }
  longest_ = std::max(longest_, extent.size);
  past_.emplace(begin, now);
}

void RaceDetector::forget(Extent extent) {
  past_.erase(past_.lower_bound(begin_of(extent)),
              past_.lower_bound(begin_of(extent) + extent.size));
}

}  // namespace ringside::engine
