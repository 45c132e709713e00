/// Finds waits that can never end, because each thread in a circle waits for the next. A thread
/// that waits for itself is the smallest such circle.
///
/// Only a wait that outlasts a short spin is looked at, so the one lock here is never on a fast
/// path. A circle can only close as a thread begins to wait, so that is when it is looked for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>
#include <ringside/sync/backoff.hpp>
#include <ringside/sync/call.hpp>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

namespace ringside::detail {

/// What a wait does if it is in a circle.
enum class InCircle : std::uint8_t {
  gives_way,
  insists,  ///< Its caller has no way to fail, so another in the circle must.
};

/// Lives for as long as this thread waits.
class [[gnu::visibility("default")]] Blocked {
 public:
  /// The wait is for `done()`, which each thread that passes `is_blocker(const Blocked&)` is
  /// keeping false. Both only load, as any thread may call them.
  Blocked(InCircle resolve, auto done, auto is_blocker) : resolve_(resolve) {
    if (!spin_until(done))
      enrol([=](const Blocked& other) { return is_blocker(other) && !done(); });
  }
  Blocked(const Blocked&) = delete;
  Blocked& operator=(const Blocked&) = delete;
  ~Blocked() {
    if (!waits_for_) return;
    const std::scoped_lock lock(mutex);
    Blocked** link = &all;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  [[nodiscard]] bool in_circle() const { return give_way_.stop_requested(); }
  /// Whether to stop waiting: `done()` has been true, if only for a moment, or never will be.
  [[nodiscard]] bool is_over() const { return !waits_for_ || in_circle(); }
  /// Ends a sleep that is in a circle.
  [[nodiscard]] std::stop_token token() const { return give_way_.get_token(); }

  // For `is_blocker`. The thread is blocked, so these stand still.
  [[nodiscard]] std::thread::id thread() const { return thread_; }
  [[nodiscard]] bool holds(const void* thing) const { return calls_ && calls_->has(thing); }
  [[nodiscard]] bool is_inside(const void* structure) const {
    return Call::into(structure, calls_);
  }

 private:
  using WaitsFor = std::move_only_function<bool(const Blocked&) const>;
  using Path = std::vector<Blocked*>;

  [[gnu::noinline]] void enrol(WaitsFor waits_for) {
    give_way_ = std::stop_source();
    const std::scoped_lock lock(mutex);
    waits_for_ = std::move(waits_for);
    next_ = std::exchange(all, this);
    while (break_a_circle()) {
    }
  }

  bool break_a_circle() noexcept {
    Path circle;
    Path seen;
    if (in_circle() || !leads_back(*this, circle, seen)) return false;
    const auto yielder = std::ranges::find(circle, InCircle::gives_way, &Blocked::resolve_);
    return yielder != circle.end() && (*yielder)->give_way_.request_stop();
  }

  /// Follows the waits from `from`. If they come back to us, `path` is the way that they took.
  bool leads_back(Blocked& from, Path& path, Path& seen) {
    path.push_back(&from);
    seen.push_back(&from);
    for (Blocked* other = all; other != nullptr; other = other->next_) {
      if (other->in_circle() || !from.waits_for_(*other)) continue;
      if (other == this) return true;
      if (!std::ranges::contains(seen, other) && leads_back(*other, path, seen)) return true;
    }
    path.pop_back();
    return false;
  }

  static inline constinit std::mutex mutex;
  static inline constinit Blocked* all = nullptr;

  const InCircle resolve_;
  const std::thread::id thread_ = std::this_thread::get_id();
  Call* const calls_ = innermost_call;
  WaitsFor waits_for_;
  std::stop_source give_way_{std::nostopstate};
  Blocked* next_ = nullptr;
};

/// The blocker of a wait for a lock or an entry.
[[nodiscard]] inline auto holder_of(const void* thing) {
  return [thing](const auto& other) { return other.holds(thing); };
}

}  // namespace ringside::detail
