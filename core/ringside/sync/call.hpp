/// A call into a structure, for as long as the user's code may run inside it.
///
/// That code may do anything: throw, call back in, be cancelled, or destroy the structure. Each
/// thread keeps a stack of its calls, so that a structure can tell afterwards what has happened.
#pragma once

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

#include <atomic>
#include <exception>
#include <memory>
#include <utility>

namespace ringside::detail {

/// The threads that still have to touch a structure, which its destructor waits for.
class Callers {
 public:
  void enter() { count_.fetch_add(1, std::memory_order_relaxed); }
  void leave() { count_.fetch_sub(1, std::memory_order_release); }  // pairs with are_gone()
  [[nodiscard]] bool are_gone() const { return count_.load(std::memory_order_acquire) == 0; }

  /// The destructor has begun.
  void close() { closed_.store(true, std::memory_order_relaxed); }
  [[nodiscard]] bool is_closed() const { return closed_.load(std::memory_order_relaxed); }

 private:
  std::atomic<int> count_{0};
  std::atomic<bool> closed_{false};
};

/// Takes a call out of a structure that is no more. It never passes through the user's code.
struct Destroyed {};

/// Inside a handler: whether the thread is being cancelled, which is no exception of C++'s.
[[nodiscard]] inline bool is_cancellation() { return !std::current_exception(); }

/// For a destructor, which a cancellation could leave only by ending the process.
class [[maybe_unused]] Uncancellable {
#ifdef PTHREAD_CANCEL_DISABLE
 public:
  Uncancellable() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  Uncancellable(const Uncancellable&) = delete;
  Uncancellable& operator=(const Uncancellable&) = delete;
  ~Uncancellable() { pthread_setcancelstate(before_, &before_); }

 private:
  int before_ = 0;
#endif
};

class Call {
 public:
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // It misses that the destructor undoes this.
#endif
  /// `innermost` is the top of this thread's stack.
  Call(Call*& innermost, const void* structure)
      : structure_(structure), innermost_(innermost), outer_(innermost) {
    innermost = this;
  }
#pragma GCC diagnostic pop
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    innermost_ = outer_;
    if (counted_in_ != nullptr) counted_in_->leave();
  }

  /// Runs the structure's steps, and then throws the first error that was kept.
  template <class Result, class Steps>
  [[gnu::always_inline]] Result run(const Result& if_destroyed, Steps steps) {
    try {
      const Result result = steps();
      throw_kept();
      return result;
    } catch (const Destroyed&) {
      throw_kept();
      return if_destroyed;
    }
  }

  [[gnu::always_inline]] void run(auto steps) {
    run(true, [&] { return steps(), true; });
  }

  /// Runs `steps`, and then `finish` even if they throw, unless they destroy the structure.
  void run_then(auto steps, auto finish) {
    try {
      steps();
    } catch (...) {
      if (!destroyed_) finish();
      throw;
    }
    if (!destroyed_) finish();
  }

  /// Runs `steps`, and `mend` if they throw, unless they have destroyed the structure.
  auto run_or(auto steps, auto mend) {
    try {
      return steps();
    } catch (...) {
      if (!destroyed_) mend();
      throw;
    }
  }

  /// For steps that leave a structure broken if they are left half done, and can be begun again.
  void even_if_cancelled(auto steps) {
    run_or(steps, [&] {
      try {
        if (is_cancellation()) steps();
      } catch (const Destroyed&) {  // NOLINT(bugprone-empty-catch): nothing is left to mend.
      }
    });
  }

  /// Follows the user's code, before the structure is touched again.
  void check() const {
    if (destroyed_) [[unlikely]]
      throw Destroyed{};
  }
  [[nodiscard]] bool is_destroyed() const { return destroyed_; }

  /// Runs the user's code, and returns what it threw. A cancellation cannot be held up, so it goes
  /// on its way once `mend` has put the structure in order.
  [[nodiscard]] std::exception_ptr attempt(auto&& code, auto mend) {
    try {
      code();
      return nullptr;
    } catch (const Destroyed&) {
      throw;
    } catch (...) {
      if (!is_cancellation()) return std::current_exception();
      if (!destroyed_) mend();
      throw;
    }
  }

  /// Runs the user's code, and keeps what it threw until the steps are over.
  void contain(auto&& code) {
    keep(attempt(code, [] {}));
  }
  void keep(const std::exception_ptr& error) {
    if (error && !error_) error_ = error;
  }
  [[nodiscard]] bool has_error() const { return error_ != nullptr; }
  void throw_kept() {
    if (error_) [[unlikely]]
      std::rethrow_exception(std::exchange(error_, nullptr));
  }

  /// Keeps another thread's destructor waiting until this call ends.
  void stay(Callers& callers) {
    if (std::exchange(counted_in_, &callers) == nullptr) callers.enter();
  }

  /// The innermost call into `structure`, from `call` outwards.
  [[nodiscard]] static Call* into(const void* structure, Call* call) {
    while (call != nullptr && (call->structure_ != structure || call->destroyed_))
      call = call->outer_;
    return call;
  }
  /// The call into the same structure that this one runs inside, if there is one.
  [[nodiscard]] Call* enclosing() const { return into(structure_, outer_); }

  /// Whether it was made by the user's code inside any other call.
  [[nodiscard]] bool is_nested() const { return outer_ != nullptr; }

  /// Whether this call or one further out holds `thing`.
  [[nodiscard]] bool has(const void* thing) const {
    return (holds == thing && !destroyed_) || (outer_ != nullptr && outer_->has(thing));
  }

  /// For a destructor: tells the calls that it runs inside. `parts` has what their user's code may
  /// be running in, and lasts until the outermost of them ends.
  template <class Parts>
  void destroy_enclosing(std::unique_ptr<Parts>& parts) {
    for (Call* call = enclosing(); call != nullptr; call = call->enclosing()) {
      if (call->enclosing() == nullptr) call->remains_ = std::move(parts);
      call->destroyed_ = true;
    }
  }
  /// For a destructor, which must not wait for the calls that it runs inside.
  void uncount_enclosing() {
    for (Call* call = enclosing(); call != nullptr; call = call->enclosing()) {
      if (call->counted_in_ != nullptr) std::exchange(call->counted_in_, nullptr)->leave();
    }
  }

  void* holds = nullptr;         ///< The lock, entry or batch that it has to itself.
  bool was_asked_again = false;  ///< A call inside it has left its work to this one.

 private:
  const void* structure_;
  Call*& innermost_;
  Call* outer_;
  bool destroyed_ = false;
  Callers* counted_in_ = nullptr;
  std::exception_ptr error_;
  std::shared_ptr<void> remains_;
};

/// Says that a call holds a lock, and leaves the lock alone if the structure is destroyed.
template <class Guard>
class Holding {
 public:
  Holding(Call& call, void* lock, Guard& guard) : call_(call), guard_(guard) { call.holds = lock; }
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding() {
    call_.holds = nullptr;
    if (call_.is_destroyed()) guard_.release();
  }

 private:
  Call& call_;
  Guard& guard_;
};

/// The top of this thread's stack of calls: one for the whole process, shared libraries and all.
[[gnu::visibility("default")]] inline constinit thread_local Call* innermost_call = nullptr;

}  // namespace ringside::detail
