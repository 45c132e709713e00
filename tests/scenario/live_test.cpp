#include <set>

#include "files/catalog.hpp"
#include "modes/live/live_run.hpp"
#include "structures/log/log_picture.hpp"
#include "structures/notify/notify_picture.hpp"
#include "structures/ring/ring_picture.hpp"
#include "structures/window/window_picture.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;
using namespace std::chrono_literals;
using State = engine::ThreadReport::State;

/// A live run, and the last frame that a test has seen of it.
struct Watched {
  explicit Watched(const std::string& name, const std::vector<std::string>& overrides = {},
                   Pace pace = {})
      : scenario(load_scenario(name, overrides)), run(scenario, pace, engine::Priority::normal) {}

  [[nodiscard]] bool until(const std::function<bool()>& condition) {
    return eventually([&] {
      frame = run.frame({});
      return condition();
    });
  }
  [[nodiscard]] bool until_more(std::string_view counter, std::uint64_t by = 50) {
    const std::uint64_t goal = run.frame({}).counter(counter) + by;
    return until([&] { return frame.counter(counter) >= goal || frame.violation; }) &&
           !frame.violation;
  }
  void set(std::string_view parameter, std::int64_t value) {
    scenario.set_value(parameter, value);
    run.retune(scenario);
  }
  void toggle(std::string_view label) {
    const auto& troubles = scenario.structure->troubles;
    run.toggle_trouble(static_cast<std::size_t>(
        std::ranges::find(troubles, label, &Trouble::label) - troubles.begin()));
  }
  [[nodiscard]] const ThreadView* frozen() const {
    const auto found = std::ranges::find_if(frame.threads, &ThreadView::frozen);
    return found == frame.threads.end() ? nullptr : &*found;
  }
  template <class Kind>
  [[nodiscard]] const Kind& picture() const {
    return dynamic_cast<const Kind&>(*frame.picture);
  }

  Scenario scenario;
  LiveRun run;
  Frame frame;
};

class LiveTest : public QObject {
  Q_OBJECT

  static std::string violation_in(const Frame& frame) {
    return frame.violation ? frame.violation->message : "";
  }

 private Q_SLOTS:
  void ring_counters_add_up() {
    for (const char* guard : {"guard=rwlock", "guard=cas"}) {
      for (const std::uint64_t readers : {0, 3, 255}) {
        Watched ring("ring", {guard, "readers=" + std::to_string(readers), "payload_min=0",
                              "payload_max=260"});
        QVERIFY(ring.until_more("written"));
        const Frame end = ring.run.finish();
        QCOMPARE(violation_in(end), "");
        QCOMPARE(end.counter("offered"),
                 end.counter("written") + end.counter("dropped") + end.counter("too_large"));
        QCOMPARE(end.counter("delivered"), end.counter("written") * readers);
      }
    }
  }

  void window_counters_add_up() {
    for (const char* scheme : {"scheme=1", "scheme=2", "scheme=3"}) {
      Watched window("window", {scheme, "setters=4", "getters=4", "movers=3"});
      QVERIFY(window.until_more("slid", 3000));
      const Frame end = window.run.finish();
      QCOMPARE(violation_in(end), "");
      QCOMPARE(end.counter("released"), end.counter("accepted"));
    }
  }

  void notify_counters_add_up() {
    for (const char* strategy : {"strategy=exit", "strategy=wait", "strategy=gate"}) {
      Watched notify("notify", {strategy, "producers=5", "listeners=3"});
      QVERIFY(notify.until_more("pushed", 3000));
      const Frame end = notify.run.finish();
      QCOMPARE(violation_in(end), "");
      QCOMPARE(end.counter("delivered"), 3 * end.counter("pushed"));
    }
  }

  void the_log_recovers_from_an_election_only_with_a_reserve() {
    for (const char* scheme : {"scheme=1", "scheme=2", "scheme=3"}) {
      Watched log("log", {scheme, "clients=2", "followers=3", "elections=3"});
      QVERIFY(log.until_more("committed", 300));
      const Frame end = log.run.finish();
      QCOMPARE(violation_in(end), "");
      QCOMPARE(end.counter("offered"), end.counter("committed"));
    }
    Watched stuck("log", {"common_size=7", "elections=1"});
    QVERIFY(stuck.until(
        [&] { return stuck.picture<LogPicture>().leader == LogPicture::Leader::refused; }));
    Watched flawed("log", {"flaw=window-no-reserve", "elections=1000"});
    QVERIFY(
        flawed.until([&] { return violation_in(flawed.frame).starts_with("the sync barrier"); }));
  }

  void a_stalled_reader_makes_drops_until_it_is_let_go() {
    Watched ring("ring", {"payload_min=20", "payload_max=20"});
    ring.toggle("Stall a reader");
    QVERIFY(ring.until([&] {
      const auto& picture = ring.picture<RingPicture>();
      return ring.frozen() && picture.dropping &&
             picture.barriers.front().readers == std::vector{ring.frozen()->id};
    }));
    const std::uint64_t written = ring.frame.counter("written");
    QVERIFY(ring.until_more("dropped"));
    QVERIFY(ring.frame.counter("written") <= written + 1);
    ring.toggle("Stall a reader");
    QVERIFY(ring.until_more("written"));
  }

  void a_reader_frozen_in_the_lock_blocks_the_writer_only_under_rwlock() {
    Watched locked("ring", {"guard=rwlock", "readers=1"});
    locked.toggle("Freeze one in the lock");
    QVERIFY(locked.until([&] {
      return locked.frozen() &&
             locked.frame.threads[0].status == "waits for the write lock, held by reader 1";
    }));
    Watched lock_free("ring", {"guard=cas", "readers=1"});
    lock_free.toggle("Freeze one in the lock");
    QVERIFY(lock_free.until([&] { return lock_free.frozen(); }));
    QVERIFY(lock_free.until_more("dropped"));
  }

  void removing_a_frozen_thread_leaves_nothing_behind() {
    const std::vector<std::array<const char*, 3>> cases{
        {"ring", "Freeze one in the lock", "written"},
        {"window", "Hold an entry", "slid"},
        {"window", "Freeze a setter mid-set", "slid"},
        {"notify", "Freeze an owner", "delivered"}};
    for (const auto& [name, trouble, progress] : cases) {
      Watched live(name);
      live.toggle(trouble);
      QVERIFY2(live.until([&] { return live.frozen(); }), trouble);
      const ThreadId victim = live.frozen()->id;
      live.run.dismiss(victim);
      QVERIFY(live.until([&] { return live.frame.thread(victim) == nullptr; }));
      QVERIFY(live.until_more(progress));
      QCOMPARE(violation_in(live.run.finish()), "");
    }
  }

  void threads_and_sizes_change_while_it_runs() {
    Watched ring("ring", {"guard=cas", "resume_every=3"});
    for (const auto& [readers, capacity] : {std::pair{20U, 4096U}, {0U, 100U}, {2U, 1U << 20}}) {
      ring.set("readers", readers);
      ring.set("capacity", capacity);
      QVERIFY(ring.until([&] {
        return ring.frame.threads.size() == readers + 1 &&
               ring.picture<RingPicture>().capacity == capacity;
      }));
      QVERIFY(ring.until_more("written"));
    }
    Watched notify("notify");
    for (const std::size_t listeners : {5, 0, 3}) {
      notify.set("listeners", static_cast<std::int64_t>(listeners));
      QVERIFY(notify.until([&] {
        const auto& all = notify.picture<NotifyPicture>().listeners;
        return all.size() == listeners &&
               std::ranges::all_of(all, &NotifyPicture::ListenerView::registered);
      }));
    }
    QCOMPARE(violation_in(notify.run.finish()), "");
  }

  void single_steps_take_an_entry_through_null_locked_and_use() {
    Watched window("window", {"setters=1", "getters=0", "movers=0"}, {.paused = true});
    std::vector<EntryState> seen;
    while (seen.size() < 3) {
      QVERIFY(eventually([&] { return window.run.is_still(); }));
      window.frame = window.run.frame({});
      const EntryState state = window.picture<WindowPicture>().entries[0].state;
      if (seen.empty() || seen.back() != state) seen.push_back(state);
      window.run.step();
    }
    QVERIFY(seen == (std::vector{EntryState::null, EntryState::locked, EntryState::use}));
  }

  void overlapping_readers_starve_the_mover_except_in_scheme_2() {
    for (const char* scheme : {"scheme=1", "scheme=3"}) {
      Watched window("window", {scheme, "overlap=on", "movers=0"});
      QVERIFY(window.until_more("got"));
      window.set("movers", 1);
      QVERIFY(window.until([&] {
        return window.frame.threads.back().status.starts_with("waits for the readers of entry 0");
      }));
      QVERIFY(window.until_more("got", 2000));
      QCOMPARE(window.picture<WindowPicture>().start, 0U);
    }
    QVERIFY(Watched("window", {"scheme=2", "overlap=on"}).until_more("slid"));
  }

  void a_picture_of_a_large_structure_stays_small() {
    Watched ring("ring", {"capacity=64MiB", "readers=1"});
    QVERIFY(ring.until_more("written", 5000));
    const Frame early = ring.run.frame({.first = 30'000, .count = 64});
    const auto& picture = dynamic_cast<const RingPicture&>(*early.picture);
    QVERIFY(picture.records.empty());
    QCOMPARE(picture.detail_bytes.size(), 64U);
    QVERIFY(picture.detail_records.front().at <= picture.detail_first);
    QVERIFY(picture.detail_records.back().next() >= picture.detail_first + 63);
    Watched window("window", {"common_size=65536"});
    QVERIFY(window.until_more("accepted"));
    QVERIFY(window.picture<WindowPicture>().samples.size() <= 1024);
  }

  void a_flaw_that_strikes_stops_the_run_and_says_what() {
    const std::vector<std::array<const char*, 3>> cases{
        {"window", "window-overwrite-counts", "deadlock"},
        {"window-stays-locked", "window-stays-locked", "left-locked"},
        {"ring", "ring-evict-then-drop", "history-lost"},
        {"notify-reentrant-sync", "notify-reentrant-sync", "deadlock"},
        {"notify-release-in-callback", "notify-release-in-callback", "overlap"}};
    for (const auto& [name, flaw, kind] : cases) {
      Watched live(name, {std::string("flaw=") + flaw});
      QVERIFY2(live.until([&] { return live.frame.violation.has_value(); }), flaw);
      const std::string found(live.frame.violation.value_or(engine::Violation{}).kind.name);
      // Whether a mover has yet reached the entry is a matter of timing.
      QVERIFY2(found == kind || (found == "bad-count" && name == std::string("window")),
               found.c_str());
      QVERIFY(eventually([&] { return live.run.is_still(); }));
    }
  }

  void the_process_survives_every_flaw_and_the_scripts_hold_without_it() {
    for (const std::string& name : built_in_names()) {
      if (load_scenario(name).flaw == nullptr) continue;
      Watched correct(name, {"flaw=none"});
      QVERIFY(correct.until([&] { return correct.frame.finished || correct.frame.violation; }));
      QCOMPARE(violation_in(correct.run.finish()), "");
#ifndef __SANITIZE_THREAD__  // Many of the flaws are data races.
      Watched flawed(std::string(correct.scenario.structure->name), {"flaw=" + name});
      const std::string_view progress = correct.scenario.structure->rates.front();
      // A flaw that stops all progress is reported at the next check at rest.
      QVERIFY(flawed.until_more(progress, 2000) || flawed.frame.violation);
#endif
    }
  }
};

const bool live_test = enrol<LiveTest>("live_test");

}  // namespace ringside::test

#include "live_test.moc"
