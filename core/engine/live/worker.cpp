#include "engine/live/worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <ringside/sync/backoff.hpp>

#include "engine/live/start_thread.hpp"

namespace ringside::engine {

namespace {

// More than a person could read in a frame. The rest are counted as left out.
constexpr std::size_t max_notes = 32;
// A scan over thousands of records would never end in slow motion.
constexpr int slow_looks_per_operation = 40;
// With more threads than cores, giving way between operations means fewer are preempted inside one.
constexpr std::uint64_t operations_per_turn = 256;
constexpr int most_turns_given = 200;

bool only_looks(const Access& access) {
  return access.action == Action::load || access.action == Action::read;
}

}  // namespace

Worker::Worker(ThreadId id, Actor& actor, Orders orders, Priority priority,
               std::function<void(Violation)> on_violation)
    : Observer(id),
      actor_(actor),
      on_violation_(std::move(on_violation)),
      orders_(orders),
      random_(static_cast<std::uint_fast32_t>(number(id)) * 7919),
      thread_(start_thread([this, priority] { run(priority); })) {}

Worker::~Worker() {
  {
    const Lock lock(mutex_);
    unwind_ = true;
  }
  stop_.request_stop();
  wake_worker_.notify_one();
  thread_.join();
}

void Worker::order(const std::function<void(Orders&)>& change) {
  Lock lock(mutex_);
  change(orders_);
  still_ = false;
  update_watched();
  const bool leave = orders_.leave;
  lock.unlock();
  if (leave) stop_.request_stop();
  wake_worker_.notify_one();
}

Orders Worker::orders() {
  const Lock lock(mutex_);
  return orders_;
}

void Worker::hold() {
  const Lock lock(mutex_);
  held_ = true;
  update_watched();
}

void Worker::await_safe() {
  Lock lock(mutex_);
  wake_holder_.wait(lock, [this] { return safe_; });
}

void Worker::let_go() {
  Lock lock(mutex_);
  held_ = false;
  update_watched();
  // Most of 255 readers are asleep for reasons of their own, and need not be woken for each frame.
  if (!std::exchange(kept_by_hold_, false)) return;
  lock.unlock();
  wake_worker_.notify_one();
}

bool Worker::is_still() {
  const Lock lock(mutex_);
  return still_ || done_;
}

bool Worker::is_done() {
  const Lock lock(mutex_);
  return done_;
}

ThreadReport Worker::report() const {
  ThreadReport report{.id = id(), .held = {std::from_range, held()}, .operations = operations_};
  if (done_) {
    report.state = ThreadReport::State::done;
  } else if (next_) {
    report.stands_at(*next_, wait_);
  }
  return report;
}

void Worker::run(Priority priority) {
  // On Linux this sets the priority of the one thread.
  if (priority == Priority::lowest) setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 19);
  const Observing observing(*this);
  Lock lock(mutex_);
  watched_ = &this_thread_state.watched;
  park(lock, Stop::between_operations);
  lock.unlock();
  try {
    work_until_told();
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): unwinding was the purpose.
  } catch (const std::exception& error) {
    fail({exception_kind, error.what()});
  }
  lock.lock();
  watched_ = nullptr;
  done_ = true;
  become_safe();
}

void Worker::work_until_told() {
  const std::stop_token stop = stop_.get_token();
  Backoff idling;
  while (!stop.stop_requested()) {
    const Actor::Outcome outcome = actor_.work(stop);
    if (outcome == Actor::Outcome::finished) break;
    ++operations_;
    if (watched()) {
      rest();
      continue;
    }
    ++unnoted_;
    if (outcome == Actor::Outcome::idle && idling.spinning()) {
      idling.pause();
    } else if (outcome == Actor::Outcome::idle || operations_ % operations_per_turn == 0) {
      std::this_thread::yield();
    }
    if (outcome == Actor::Outcome::progress) idling = {};
  }
  if (!abandoned_) actor_.leave();
}

void Worker::rest() {
  Lock lock(mutex_);
  if (orders_.hurry > 0) --orders_.hurry;
  next_.reset();
  steps_in_operation_ = 0;
  rest_factor_ = std::uniform_real_distribution(0.4, 1.6)(random_);
  park(lock, Stop::between_operations);
}

void Worker::before(const Access& access) {
  Lock lock(mutex_);
  next_ = access;
  park(lock, Stop::before_step);
}

void Worker::after(const Access& access) {
  ++steps_in_operation_;
  last_step_ = {{id(), access}, Clock::now()};
}

bool Worker::wait(const Access& access, Wait& wait) {
  Backoff backoff;
  // Most waits at full speed are over in less time than it takes to report them.
  for (; !watched() && !wait.can_doze() && !backoff.napping(); backoff.pause()) {
    if (attempt(wait)) return true;
  }
  Access outcome = access;
  Lock lock(mutex_);
  next_ = access;
  wait_ = &wait;
  for (park(lock, Stop::before_step); !abandoned_; park(lock, Stop::retrying)) {
    lock.unlock();
    const bool passed = attempt(wait);
    lock.lock();
    outcome.failed = std::exchange(orders_.time_out, false) && !passed;
    if (passed || outcome.failed) break;
    become_safe();
    lock.unlock();
    in_condition_ = true;
    wait.can_doze() ? wait.doze() : backoff.pause();
    in_condition_ = false;
    lock.lock();
  }
  wait_ = nullptr;
  lock.unlock();
  after(outcome);
  return !abandoned_ && !outcome.failed;
}

void Worker::dawdle() {
  Lock lock(mutex_);
  next_ = {.action = Action::act, .label = {"dawdle"}};
  park(lock, Stop::dawdling);
}

void Worker::note(Fact result) {
  if (notes_.size() >= max_notes) {
    ++unnoted_;
    return;
  }
  notes_.push_back({id(), std::move(result), Clock::now().time_since_epoch().count()});
}

void Worker::fail(Violation violation) {
  if (abandoned_) return;
  violation.thread = id();
  if (last_step_ && watched()) violation.follows(last_step_->step.access);
  on_violation_(std::move(violation));
  Lock lock(mutex_);
  next_.reset();
  park(lock, Stop::retrying);
}

/// Stays safe until the orders and the pace let the thread go on.
void Worker::park(Lock& lock, Stop stop) {
  if (stop == Stop::before_step && next_ && orders_.freeze_at &&
      orders_.freeze_at->matches(*next_)) {
    orders_.freeze_at.reset();
    orders_.frozen = true;
  }
  const auto began = pause_for(stop) > Clock::duration{} ? Clock::now() : Clock::time_point{};
  become_safe();
  for (int turns_given = 0; !unwind_;) {
    const auto due = began + pause_for(stop);
    if (must_stay(stop)) {
      still_ = true;
      wake_worker_.wait(lock);
    } else if (due > began && Clock::now() < due) {
      wake_worker_.wait_until(lock, due);
    } else if (held_ && ++turns_given <= most_turns_given) {
      // A hold is brief. Threads that slept through it would be dealt to the cores afresh.
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    } else if (held_) {
      kept_by_hold_ = true;
      wake_worker_.wait(lock);
    } else {
      break;
    }
  }
  if (stop != Stop::between_operations) orders_.may_step = false;
  abandoned_ = unwind_;
  still_ = false;
  safe_ = false;
  update_watched();
}

bool Worker::must_stay(Stop stop) const {
  if (orders_.stopped) return true;
  if (orders_.leave || orders_.may_step) return false;
  return orders_.paused || orders_.frozen || (orders_.gather && stop == Stop::between_operations);
}

Worker::Clock::duration Worker::pause_for(Stop stop) const {
  if (orders_.leave || orders_.may_step || orders_.hurry > 0 || stop == Stop::retrying) return {};
  if (stop == Stop::between_operations) {
    const auto rest = orders_.step_time * orders_.rest_steps * rest_factor_;
    if (operations_ == 0) return {};
    if (orders_.slowed)
      return orders_.delay + 60 * orders_.step_time + std::chrono::milliseconds(1);
    return orders_.delay + std::chrono::duration_cast<Clock::duration>(rest);
  }
  if (stop == Stop::dawdling) return 20 * orders_.step_time + std::chrono::milliseconds(1);
  // A look changes nothing in the picture, so the time goes to the steps that do.
  if (!next_ || !only_looks(*next_)) return orders_.step_time;
  return steps_in_operation_ < slow_looks_per_operation ? orders_.step_time / 3 : Clock::duration{};
}

void Worker::become_safe() {
  safe_ = true;
  if (held_) wake_holder_.notify_one();
}

void Worker::update_watched() {
  if (watched_ == nullptr) return;
  watched_->store(held_ || unwind_ || orders_.need_watching(), std::memory_order_relaxed);
}

}  // namespace ringside::engine
