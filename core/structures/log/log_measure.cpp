#include <ringside/notify/queue.hpp>
#include <thread>

#include "engine/live/start_thread.hpp"
#include "model/scenario.hpp"
#include "structures/all.hpp"
#include "structures/ring/ring_workload.hpp"
#include "structures/window/window_workload.hpp"

namespace ringside::core {

namespace {

/// A table whose slides are announced through a queue, and written by its listener to a ring.
/// Entries commit as they are set: there are no followers to wait for.
template <class Table>
class Pipeline final : public Table, private Listener<std::uint64_t> {
 public:
  Pipeline(const WindowLoad& window, const RingLoad& ring, Guard guard)
      : Table(window), channel_(ring, guard) {
    queue_.add_listener(*this);
    for (std::size_t i = 0; i < ring.readers; ++i) {
      readers_.push_back(
          engine::start_thread([this, i](const std::stop_token& stop) { follow(i, stop); }));
    }
  }

  std::size_t slide() {
    const std::size_t slid = Table::slide();
    for (std::size_t i = 0; i < slid; ++i) queue_.push(announced_++);
    queue_.poll();
    return slid;
  }

  void finish() {
    readers_.clear();
    if (wrong_) throw WrongResult("a reader did not get every commit once and in order");
  }

 private:
  void on_event(const std::uint64_t& id) override {
    while (!channel_.write(std::as_bytes(std::span(&id, 1)))) std::this_thread::yield();
  }

  void follow(std::size_t reader, const std::stop_token& stop) {
    std::uint64_t next = 0;
    for (bool last = false; !last; std::this_thread::yield()) {
      last = stop.stop_requested();
      channel_.read(reader, [&](Bytes message) {
        if (!std::ranges::equal(message, std::as_bytes(std::span(&next, 1)))) wrong_ = true;
        ++next;
      });
    }
    if (next != announced_) wrong_ = true;
  }

  NotifyQueue<std::uint64_t> queue_;
  RingChannel channel_;
  std::uint64_t announced_ = 0;
  std::atomic<bool> wrong_ = false;
  std::vector<std::jthread> readers_;
};

}  // namespace

Workload log_workload(const Scenario& scenario, Contender contender) {
  const WindowLoad window{{scenario.size("common_size"), scenario.size("special_size")},
                          scenario.size("clients"),
                          0,
                          1};
  const RingLoad ring{scenario.size("capacity"), scenario.size("readers")};
  return with_table(scenario.text("scheme"), contender == Contender::mutex,
                    [&]<class Table>(std::type_identity<Table>) -> Workload {
                      return [window, ring, guard = scenario.choice<Guard>("guard")](
                                 std::chrono::nanoseconds duration) {
                        Pipeline<Table> pipeline(window, ring, guard);
                        const Timing timing = time_window(pipeline, window, duration);
                        pipeline.finish();
                        return timing;
                      };
                    });
}

}  // namespace ringside::core
