/// The sliding window's timed workload. A table has `set(id, value)`, which is false if the id is
/// out of range, `get(id, use)`, which holds the value while `use` runs, and `slide()`.
#pragma once

#include <deque>
#include <mutex>
#include <random>
#include <ringside/window/window.hpp>

#include "model/trial.hpp"

namespace ringside::core {

struct WindowLoad {
  WindowSizes sizes{4096, 4096};
  std::size_t setters = 1;
  std::size_t getters = 0;
  std::size_t movers = 0;  ///< With none, each setter slides after every 64 of its entries.
  Idling idling{};
};

struct PlainRules {
  static bool can_overwrite(std::uint64_t /*old*/, std::uint64_t /*fresh*/) { return false; }
  static bool can_slide(EntryId /*id*/, std::uint64_t /*value*/) { return true; }
  static void release(std::uint64_t /*value*/) {}
};

/// One of our schemes as a table.
template <template <class...> class Scheme>
class WindowTable {
 public:
  explicit WindowTable(const WindowLoad& load) : window_(load.sizes) {}

  bool set(std::uint64_t id, std::uint64_t value) {
    return window_.set(EntryId{id}, value) == SetResult::accepted;
  }
  void get(std::uint64_t id, auto use) {
    if (const auto value = window_.get(EntryId{id})) use(*value);
  }
  std::size_t slide() { return window_.try_move_forward(); }
  std::uint64_t start() { return number(window_.start()); }

 private:
  Scheme<std::uint64_t, PlainRules> window_;
};

/// The baseline: a deque under one lock. A held value keeps its entry from sliding out.
template <class Mutex>
class LockedTable {
 public:
  explicit LockedTable(const WindowLoad& load) : size_(load.sizes.common), entries_(size_) {}

  bool set(std::uint64_t id, std::uint64_t value) {
    const std::scoped_lock lock(mutex_);
    if (id - start_ >= size_) return false;
    entries_[id - start_] = {value, 1};
    return true;
  }
  void get(std::uint64_t id, auto use) {
    std::unique_lock lock(mutex_);
    if (id - start_ >= size_) return;
    Entry& entry = entries_[id - start_];
    if (entry.count == 0) return;
    ++entry.count;
    lock.unlock();
    use(entry.value);
    lock.lock();
    --entry.count;
  }
  std::size_t slide() {
    const std::scoped_lock lock(mutex_);
    std::size_t slid = 0;
    for (; entries_.front().count == 1; ++slid) {
      entries_.pop_front();
      entries_.emplace_back();
    }
    start_ += slid;
    return slid;
  }
  std::uint64_t start() {
    const std::scoped_lock lock(mutex_);
    return start_;
  }

 private:
  struct Entry {
    std::uint64_t value = 0;
    std::uint64_t count = 0;
  };

  Mutex mutex_;
  std::size_t size_;
  std::uint64_t start_ = 0;
  std::deque<Entry> entries_;
};

/// Calls `use` with the type of table for a scheme, or with the baseline's.
auto with_table(std::string_view scheme, bool baseline, auto use) {
  if (baseline) return use(std::type_identity<LockedTable<std::mutex>>());
  if (scheme == "1") return use(std::type_identity<WindowTable<WindowScheme1>>());
  if (scheme == "2") return use(std::type_identity<WindowTable<WindowScheme2>>());
  return use(std::type_identity<WindowTable<WindowScheme3>>());
}

/// Ids are dealt to the setters in turn. An operation is a set, a get and a revert of one id.
[[nodiscard]] Timing time_window(auto& table, const WindowLoad& load,
                                 std::chrono::nanoseconds duration) {
  constexpr std::uint64_t entries_per_slide = 64;
  const auto value_of = [](std::uint64_t id) { return id * 0x9E3779B97F4A7C15U + 1; };
  std::atomic<bool> wrong = false;
  std::atomic<std::uint64_t> slid = 0;
  std::vector<std::uint64_t> first_unset(load.setters);
  const auto check = [&](std::uint64_t id) {
    table.get(id, [&](std::uint64_t value) {
      if (value != value_of(id)) wrong = true;
    });
  };

  std::vector<Runner> runners;
  for (std::size_t setter = 0; setter < load.setters; ++setter) {
    runners.emplace_back([&, setter, stride = load.setters, slides = load.movers == 0](Lap& lap) {
      std::uint64_t mine = 0;
      const auto attempt = [&](std::uint64_t index) {
        const std::uint64_t id = index * stride + setter;
        if (!table.set(id, value_of(id))) return false;
        check(id);
        if (slides && index % entries_per_slide == entries_per_slide - 1) mine += table.slide();
        return true;
      };
      lap.repeat(attempt, [&](unsigned) {
        const std::size_t made_room = slides ? table.slide() : 0;
        mine += made_room;
        if (made_room == 0) load.idling();
      });
      slid += mine;
      first_unset[setter] = lap.operations * stride + setter;
    });
  }
  runners.insert(runners.end(), load.getters, [&](Lap& lap) {
    for (std::minstd_rand random; lap.going(); load.idling()) {
      const std::uint64_t start = table.start();
      for (std::uint64_t i = 0; i < entries_per_slide; ++i)
        check(start + random() % load.sizes.common);
    }
  });
  runners.insert(runners.end(), load.movers, [&](Lap& lap) {
    for (; lap.going(); load.idling()) slid += table.slide();
  });

  const Timing timing = run_trial(runners, duration);
  slid += table.slide();
  if (wrong) throw WrongResult("a get returned the value of another id");
  if (slid != (first_unset.empty() ? 0 : std::ranges::min(first_unset)))
    throw WrongResult("the entries that slid out are not the ones that were set");
  return timing;
}

}  // namespace ringside::core
