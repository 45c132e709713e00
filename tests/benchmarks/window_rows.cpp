#include <tbb/concurrent_hash_map.h>
#include <tbb/spin_mutex.h>

#include <format>

#include "structures/window/window_workload.hpp"
#include "tests/benchmarks/bench.hpp"

namespace ringside::bench {

namespace {

using core::LockedTable;
using core::WindowLoad;
using core::WindowTable;

/// An accessor holds the value, and one thread at a time erases from the front.
class HashTable {
 public:
  explicit HashTable(const WindowLoad& load) : size_(load.sizes.common), map_(2 * size_) {}

  bool set(std::uint64_t id, std::uint64_t value) {
    return id - start() < size_ && map_.emplace(id, value);
  }
  template <class Use>
  void get(std::uint64_t id, Use use) {
    if (Map::const_accessor held; map_.find(held, id)) use(held->second);
  }
  std::size_t slide() {
    const std::unique_lock lock(mover_, std::try_to_lock);
    if (!lock) return 0;
    const std::uint64_t from = start();
    std::uint64_t id = from;
    while (map_.erase(id)) ++id;
    start_.store(id, std::memory_order_release);
    return id - from;
  }
  std::uint64_t start() { return start_.load(std::memory_order_acquire); }

 private:
  using Map = tbb::concurrent_hash_map<std::uint64_t, std::uint64_t>;

  std::size_t size_;
  Map map_;
  tbb::spin_mutex mover_;
  std::atomic<std::uint64_t> start_{0};
};

template <class... Tables>
Tunings tables_under(WindowLoad load) {
  Tunings all;
  const auto add = [&]<class Table>(std::type_identity<Table>) {
    const Tunings tunings =
        for_each_idling([load](core::Idling idling, std::chrono::nanoseconds duration) {
          WindowLoad tuned = load;
          tuned.idling = idling;
          Table table(tuned);
          return time_window(table, tuned, duration);
        });
    all.insert(all.end(), tunings.begin(), tunings.end());
  };
  (add(std::type_identity<Tables>()), ...);
  return all;
}

}  // namespace

void add_window_rows(Rows& rows) {
  using One = WindowTable<WindowScheme1>;
  using Two = WindowTable<WindowScheme2>;
  using Three = WindowTable<WindowScheme3>;
  const auto add = [&rows](const std::string& name, const Tunings& ours, const Tunings& peer,
                           const char* peer_name, int rounds = 7) {
    rows.push_back({name, [=] { return race(ours, peer, peer_name, "entries", rounds); }});
  };
  const auto add_against_deque = [&](const std::string& name, const Tunings& ours, WindowLoad load,
                                     int rounds = 7) {
    add(name, ours, tables_under<LockedTable<tbb::spin_mutex>>(load),
        "std::deque under tbb::spin_mutex", rounds);
  };
  for (const std::size_t threads : {1, 2, 4}) {
    const WindowLoad load{.setters = threads};
    const Tunings best = tables_under<One, Two, Three>(load);
    add_against_deque(std::format("window-{}", threads), best, load, 21);
    add(std::format("window-vs-mutex-{}", threads), best,
        tables_under<LockedTable<std::mutex>>(load), "std::deque under std::mutex");
    add(std::format("window-vs-hash-map-{}", threads), best, tables_under<HashTable>(load),
        "tbb::concurrent_hash_map");
    add_against_deque(std::format("window-scheme1-{}", threads), tables_under<One>(load), load);
    add_against_deque(std::format("window-scheme2-{}", threads), tables_under<Two>(load), load);
    add_against_deque(std::format("window-scheme3-{}", threads), tables_under<Three>(load), load);
  }
  for (const std::size_t slots : {2, 1000, 1'000'000}) {
    const WindowLoad load{.sizes = {slots, slots}, .setters = 2};
    add_against_deque(std::format("window-of-{}", slots), tables_under<Two, Three>(load), load);
  }
  add_against_deque("window-32-threads", tables_under<Two, Three>({.setters = 32}),
                    {.setters = 32});
}

}  // namespace ringside::bench
