#include <numeric>
#include <ringside/sync/backoff.hpp>

#include "files/catalog.hpp"
#include "files/scenario_file.hpp"
#include "modes/explore/explore.hpp"
#include "modes/live/live_session.hpp"
#include "modes/measure/sweep.hpp"
#include "structures/notify/notify_world.hpp"
#include "structures/ring/ring_world.hpp"
#include "structures/window/window_world.hpp"
#include "tests/benchmarks/bench.hpp"

namespace ringside::bench {

namespace {

using namespace std::chrono_literals;
using core::Scenario;
using core::World;

constexpr auto live_round = 200ms;
constexpr auto unreduced_cap = 5s;

double progress_in(const std::vector<core::Counter>& counters, const Scenario& of) {
  return static_cast<double>(
      std::ranges::find(counters, of.structure->rates.front(), &core::Counter::name)->value);
}

double observed_rate(const Scenario& loaded) {
  core::LiveRun run(loaded, {}, engine::Priority::normal);
  core::Frame frame;
  const double seconds = seconds_taken([&] {
    const Deadline began = deadline_after(0s);
    for (Deadline next = began; next < began + live_round; frame = run.frame({})) {
      std::this_thread::sleep_until(next += core::LiveSession::frame_time);
    }
  });
  if (frame.violation) throw core::WrongResult(frame.violation->message);
  return progress_in(frame.counters, loaded) / seconds;
}

std::unique_ptr<World> native_world(const Scenario& loaded) {
  if (loaded.structure->name == "ring") return std::make_unique<core::RingWorld<Native>>(loaded);
  if (loaded.structure->name == "window") return core::make_window_world<Native>(loaded);
  return std::make_unique<core::NotifyWorld<Native>>(loaded);
}

/// The same players and checks on the Native policy. They are never stopped, as they have no
/// safepoints inside an operation.
double native_rate(const Scenario& loaded) {
  const engine::Alone alone;
  const std::unique_ptr<World> world = native_world(loaded);
  engine::Crew crew(engine::Priority::normal);
  {
    engine::Crew::Halt halt(crew);
    int id = number(engine::setup_thread);
    for (const core::ThreadGroup& group : loaded.threads) {
      for (std::int64_t i = 0; i < group.count; ++i) {
        core::Player& player =
            world->add_player({engine::ThreadId{++id}, loaded.structure->role(group.role)});
        player.prepare();
        halt.hire(player.id(), player, {});
      }
    }
  }
  const double seconds = seconds_taken([&] {
    std::this_thread::sleep_for(live_round);
    crew.order_all([](engine::Orders& orders) { orders.leave = true; });
  });
  back_off_until([&] { return std::ranges::all_of(crew.workers(), &engine::Worker::is_done); });
  return progress_in(world->counters(), loaded) / seconds;
}

Result race_live(const std::string& name) {
  static std::map<std::string, Result> known;
  if (!known.contains(name)) {
    const Scenario loaded = core::load_scenario(name);
    known[name] = race({[&](auto) { return observed_rate(loaded); }},
                       {[&](auto) { return native_rate(loaded); }}, "the same workload on Native",
                       "operations", 21);
  }
  return known[name];
}

/// How long each flaw's scenario takes to its verdict.
std::vector<double> search_times(bool flawed, bool reduce) {
  std::vector<double> times;
  for (const std::string& name : core::built_in_names()) {
    Scenario loaded = core::load_scenario(name);
    if (loaded.flaw == nullptr) continue;
    if (!flawed) loaded.flaw = nullptr;
    const auto found = explore(
        core::Play(loaded),
        {.reduce = reduce, .deadline = reduce ? no_deadline : deadline_after(unreduced_cap)});
    if (found.violation.has_value() != flawed)
      throw core::WrongResult(name + " has the wrong verdict");
    times.push_back(found.seconds);
  }
  return times;
}

Result two_jobs_against_one() {
  const core::Play play(core::parse_scenario(R"(
      structure = "window"
      params = { scheme = 3, special_size = 2 }
      thread = [{ script = "set 0; move" }, { script = "set 1; move" }])",
                                             "two movers"));
  const double two = explore(play, {.jobs = 2}).seconds;
  const double one = explore(play, {.jobs = 1}).seconds;
  return {two, one, "one job", "s", one / two};
}

Result hardware_floor(const std::string& what, const std::function<void()>& once, int times) {
  const double nanoseconds = 1e9 / times * seconds_taken([&] {
                               for (int i = 0; i < times; ++i) once();
                             });
  return {nanoseconds, nanoseconds, what, "ns", 1};
}

Result waking_floor() {
  Waiters<Native> beds;
  std::atomic<Deadline> woke{};
  const std::jthread sleeper([&](const std::stop_token& stop) {
    while (beds.sleep(beds.join(), no_deadline, stop)) woke = deadline_after(0s);
  });
  std::vector<double> waits;
  for (int i = 0; i < 200; ++i) {
    std::this_thread::sleep_for(1ms);
    const Deadline began = deadline_after(0s);
    while (woke.load() < began) beds.wake_all();
    waits.push_back(std::chrono::duration<double, std::nano>(woke.load() - began).count());
  }
  const double median = core::Spread::of(waits).median;
  return {median, median, "waking a sleeping thread", "ns", 1};
}

}  // namespace

void add_engine_rows(Rows& rows) {
  const std::vector<std::string> names{"ring", "window", "notify"};
  for (const std::string& name : names)
    rows.push_back({"live-" + name, [name] { return race_live(name); }});
  rows.push_back({"live", [names] {
                    return race_live(std::ranges::min(
                        names, {}, [](const std::string& name) { return race_live(name).ratio; }));
                  }});
  rows.push_back({"explore", [] {
                    const auto total = [](const std::vector<double>& times) {
                      return std::reduce(times.begin(), times.end());
                    };
                    const double ours = total(search_times(false, true));
                    const double peer = total(search_times(false, false));
                    return Result{ours, peer,
                                  "the same search with no reduction, capped at 5 s each", "s",
                                  peer / ours};
                  }});
  rows.push_back({"search-slowest-flaw", [] {
                    return against_budget(std::ranges::max(search_times(true, true)), 2, "s");
                  }});
  rows.push_back({"search-slowest-proof", [] {
                    return against_budget(std::ranges::max(search_times(false, true)), 10, "s");
                  }});
  rows.push_back({"search-two-jobs", two_jobs_against_one});
  rows.push_back({"measure-usual-sweep", [] {
                    const Scenario window = core::load_scenario("window");
                    core::Sweep sweep(window, usual_axes(*window.structure), {});
                    return against_budget(seconds_taken([&] {
                                            while (!sweep.is_done()) sweep.advance();
                                          }),
                                          20, "s");
                  }});
  rows.push_back({"floor-atomic", [] {
                    std::atomic<int> word = 0;
                    return hardware_floor(
                        "an uncontended atomic update", [&] { ++word; }, 10'000'000);
                  }});
  rows.push_back({"floor-mutex", [] {
                    std::mutex mutex;
                    // glibc skips the atomics until a process has had a second thread.
                    std::jthread([] {}).join();
                    return hardware_floor(
                        "an uncontended mutex", [&] { const std::scoped_lock lock(mutex); },
                        10'000'000);
                  }});
  rows.push_back({"floor-wake", waking_floor});
}

}  // namespace ringside::bench
