#include <concurrentqueue/concurrentqueue.h>

#include <QCoreApplication>
#include <QThread>
#include <asio.hpp>
#include <deque>
#include <format>
#include <latch>
#include <ringside/notify/queue.hpp>

#include "files/catalog.hpp"
#include "structures/all.hpp"
#include "structures/notify/notify_workload.hpp"
#include "tests/benchmarks/bench.hpp"

namespace ringside::bench {

namespace {

using core::Audience;
using core::producers_of;
using core::Tick;
using Duration = std::chrono::nanoseconds;

/// Runs the producers, and `consume` beside them. The last producer to end calls `finish`.
template <class Announce>
double rate_of(std::size_t producers, const Audience& audience, Duration duration,
               Announce announce, const std::function<void()>& consume = {},
               const std::function<void()>& finish = {}) {
  std::atomic<std::size_t> left = producers;
  std::vector<core::Runner> runners = producers_of(producers, announce, [&] {
    if (--left == 0 && finish) finish();
  });
  if (consume) runners.emplace_back([&](core::Lap&) { consume(); });
  const core::Timing timing = run_trial(runners, duration);
  audience.require(timing.operations);
  return timing.throughput();
}

/// The home thread sleeps until it is woken, as the peers' do.
double ours_at_home(std::size_t producers, Duration duration) {
  Audience audience(producers);
  std::atomic<bool> woken = false;
  std::atomic<bool> over = false;
  const auto wake = [&woken] {
    woken = true;
    woken.notify_one();
  };
  std::optional<NotifyQueue<Tick>> queue;
  std::jthread home([&] {
    while (!over) {
      woken.wait(false);
      woken = false;
      queue->serve();
    }
  });
  queue.emplace(NotifyOptions{}, Home<std::thread::id>{home.get_id(), wake});
  queue->add_listener(audience);
  const double rate = rate_of(
      producers, audience, duration,
      [&](Tick tick) { return queue->push(tick) == PushResult::accepted; }, {},
      [&] { queue->sync(); });
  over = true;
  wake();
  home.join();
  return rate;
}

template <bool InOneCall>
double ours_polling(std::size_t producers, Duration duration) {
  Audience audience(producers);
  NotifyQueue<Tick> queue;
  queue.add_listener(audience);
  return rate_of(producers, audience, duration, [&](Tick tick) {
    if (InOneCall) return queue.announce(tick) == PushResult::accepted;
    queue.push(tick);
    queue.poll();
    return true;
  });
}

template <class MakeStrand>
double asio_posting(std::size_t producers, Duration duration, int hint, MakeStrand make_strand) {
  Audience audience(producers);
  asio::io_context context(hint);
  auto work = asio::make_work_guard(context);
  auto strand = make_strand(context);
  const auto announce = [&](Tick tick) {
    asio::post(strand, [&audience, tick] { audience.on_event(tick); });
    return true;
  };
  return rate_of(
      producers, audience, duration, announce, [&] { context.run(); }, [&] { work.reset(); });
}

/// The producers run inside the context, which is where dispatch can call a handler at once.
template <class MakeStrand>
double asio_dispatching(std::size_t producers, Duration duration, MakeStrand make_strand) {
  Audience audience(producers);
  asio::io_context context;
  auto strand = make_strand(context);
  const auto announce = [&](Tick tick) {
    asio::dispatch(strand, [&audience, tick] { audience.on_event(tick); });
    return true;
  };
  std::vector<core::Runner> runners;
  std::latch all_inside(static_cast<std::ptrdiff_t>(producers));
  for (const core::Runner& produce : producers_of(producers, announce)) {
    runners.emplace_back([&, produce](core::Lap& lap) {
      asio::post(context, [&] {
        all_inside.arrive_and_wait();
        produce(lap);
      });
      context.run();
    });
  }
  const core::Timing timing = run_trial(runners, duration);
  audience.require(timing.operations);
  return timing.throughput();
}

double qt_invoking(std::size_t producers, Duration duration, bool with_glib) {
  with_glib ? qunsetenv("QT_NO_GLIB") : qputenv("QT_NO_GLIB", "1");
  int argc = 0;
  const QCoreApplication application(argc, nullptr);
  Audience audience(producers);
  QThread home;
  QObject receiver;
  receiver.moveToThread(&home);
  home.start();
  const auto announce = [&](Tick tick) {
    return QMetaObject::invokeMethod(
        &receiver, [&audience, tick] { audience.on_event(tick); }, Qt::QueuedConnection);
  };
  const double rate = rate_of(producers, audience, duration, announce, {}, [&] {
    QMetaObject::invokeMethod(&receiver, [] {}, Qt::BlockingQueuedConnection);
  });
  home.quit();
  home.wait();
  qunsetenv("QT_NO_GLIB");
  return rate;
}

/// It keeps each producer's order, but no single order of all events.
double moodycamel_enqueuing(std::size_t producers, Duration duration) {
  Audience audience(producers);
  moodycamel::ConcurrentQueue<Tick> queue;
  std::deque<moodycamel::ProducerToken> tokens;
  for (std::size_t i = 0; i < producers; ++i) tokens.emplace_back(queue);
  std::atomic<bool> over = false;
  const auto consume = [&] {
    std::array<Tick, 1024> batch{};
    for (bool last = false; !last; std::this_thread::yield()) {
      last = over;
      while (const std::size_t count = queue.try_dequeue_bulk(batch.begin(), batch.size())) {
        for (const Tick& tick : std::span(batch).first(count)) audience.on_event(tick);
      }
    }
  };
  return rate_of(
      producers, audience, duration,
      [&](Tick tick) { return queue.enqueue(tokens[tick.producer], tick); }, consume,
      [&] { over = true; });
}

/// Measure mode's workload, in which each event is a change under the module lock.
Row strategy_row(const char* strategy, std::size_t producers) {
  return {std::format("notify-{}-strategy-{}", strategy, producers), [=] {
            const auto loaded = core::load_scenario(
                "notify",
                {std::format("strategy={}", strategy), std::format("producers={}", producers)});
            const auto entrant = [&](core::Contender contender) -> Entrant {
              return [workload = core::notify_workload(loaded, contender)](Duration time) {
                return workload(time).throughput();
              };
            };
            return race({entrant(core::Contender::library)}, {entrant(core::Contender::mutex)},
                        "listeners called under std::mutex", "events", 7);
          }};
}

}  // namespace

void add_notify_rows(Rows& rows) {
  const auto new_strand = [](asio::io_context& context) { return asio::make_strand(context); };
  const auto old_strand = [](asio::io_context& context) {
    return asio::io_context::strand(context);
  };
  for (const std::size_t n : {1, 2, 4}) {
    const auto add = [&](const char* name, const Entrant& ours, const Tunings& peer,
                         const char* peer_name, int rounds) {
      rows.push_back({std::format("{}-{}", name, n),
                      [=] { return race({ours}, peer, peer_name, "events", rounds); }});
    };
    const Entrant at_home = [n](Duration time) { return ours_at_home(n, time); };
    Tunings posting;
    for (const int hint : {1, ASIO_CONCURRENCY_HINT_DEFAULT}) {
      posting.emplace_back([=](Duration time) { return asio_posting(n, time, hint, new_strand); });
      posting.emplace_back([=](Duration time) { return asio_posting(n, time, hint, old_strand); });
    }
    add("notify-home", at_home, posting, "asio::post to a strand", 15);
    add("notify-vs-qt", at_home, {[n](Duration time) { return qt_invoking(n, time, true); }},
        "Qt queued invokeMethod", 7);
    add("notify-vs-qt-no-glib", at_home,
        {[n](Duration time) { return qt_invoking(n, time, false); }},
        "Qt queued invokeMethod, QT_NO_GLIB", 7);
    add("notify-vs-moodycamel", at_home,
        {[n](Duration time) { return moodycamel_enqueuing(n, time); }},
        "moodycamel::ConcurrentQueue (no single order)", 7);
    const Tunings dispatching{[=](Duration time) { return asio_dispatching(n, time, new_strand); },
                              [=](Duration time) { return asio_dispatching(n, time, old_strand); }};
    add(
        "notify-poll", [n](Duration time) { return ours_polling<true>(n, time); }, dispatching,
        "asio::dispatch on a strand", 15);
    add(
        "notify-push-then-poll", [n](Duration time) { return ours_polling<false>(n, time); },
        dispatching, "asio::dispatch on a strand", 7);
  }
  for (const char* strategy : {"exit", "wait", "gate"}) {
    for (const std::size_t producers : {1, 2, 32})
      rows.push_back(strategy_row(strategy, producers));
  }
}

}  // namespace ringside::bench
