#include "ui/shell/painting_threads.hpp"

#include <QThreadPool>
#include <latch>
#include <memory>
#include <vector>

#include "engine/live/start_thread.hpp"

namespace ringside::ui {

namespace {

constexpr int most_painters = 4;
constexpr int others_of_qt = 2;  // for the display, and for the desktop's bus

/// Qt does not report a thread that it cannot start, so we try first.
void require_room_for(int count) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < count; ++i) {
    threads.push_back(engine::start_thread([](const std::stop_token& stop) {
      std::latch stopped(1);
      const std::stop_callback on_stop(stop, [&stopped] { stopped.count_down(); });
      stopped.wait();
    }));
  }
}

}  // namespace

void secure_painting_threads() {
  QThreadPool& pool = *QThreadPool::globalInstance();
  const int painters = std::min(pool.maxThreadCount(), most_painters);
  require_room_for(painters + others_of_qt);
  pool.setMaxThreadCount(painters);
  pool.setExpiryTimeout(-1);
  const auto all_started = std::make_shared<std::latch>(painters);
  for (int i = 0; i < painters; ++i) pool.start([all_started] { all_started->arrive_and_wait(); });
}

}  // namespace ringside::ui
