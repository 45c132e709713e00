/// Which handles a thread holds, so that it need never wait for one of its own.
///
/// A handle is held by the thread that got it, or that last moved it. A move is ambiguous: into a
/// vector, or into another thread's lambda. So the last thread to use a moved handle holds it, and
/// until one has, it may be on its way to another.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <ringside/sync/backoff.hpp>
#include <utility>
#include <vector>

namespace ringside::detail {

class Loans;

/// One handle's record. It outlives threads, as any thread may close it.
class Loan {
 public:
  explicit Loan(const Loans& home) : home_(&home) {}

  [[nodiscard]] std::uint64_t item() const { return item_.load(std::memory_order_relaxed); }
  void close() { lender_.store(nullptr, std::memory_order_release); }  // pairs with lender()

 private:
  friend Loans;
  enum Custody : std::uint8_t { used, moved, moved_long_ago };

  [[nodiscard]] const void* lender() const { return lender_.load(std::memory_order_acquire); }
  [[nodiscard]] bool is_held_by(const Loans* loans) const {
    return lender() != nullptr && holder_.load(std::memory_order_relaxed) == loans;
  }

  const Loans* const home_;
  std::atomic<const void*> lender_{nullptr};
  std::atomic<std::uint64_t> item_{0};
  std::atomic<const Loans*> holder_{nullptr};
  std::atomic<Custody> custody_{used};
};

/// One thread's loans. Only that thread calls these.
class Loans {
 public:
  [[nodiscard]] Loan& open(const void* lender, std::uint64_t item) {
    if (latest_->lender() != nullptr) [[unlikely]]
      latest_ = &spare_loan();
    latest_->item_.store(item, std::memory_order_relaxed);
    latest_->holder_.store(this, std::memory_order_relaxed);
    latest_->custody_.store(Loan::used, std::memory_order_relaxed);
    latest_->lender_.store(lender, std::memory_order_release);  // pairs with lender()
    return *latest_;
  }

  void note_move(Loan& loan) { take(loan, Loan::moved); }
  void note_use(Loan& loan) { take(loan, Loan::used); }

  /// Of those that this thread holds from `lender`, the one with the lowest item.
  [[nodiscard]] Loan* lowest(const void* lender) {
    if (known_.size() > 1) tidy();
    Loan* lowest = nullptr;
    for (Loan* loan : known_) {
      if (loan->lender() != lender || !loan->is_held_by(this)) continue;
      if (lowest == nullptr || loan->item() < lowest->item()) lowest = loan;
    }
    return lowest;
  }

  /// Whether a handle that this thread moved turns out, within `patience`, to be another's.
  [[nodiscard]] bool await_handover(Loan& loan, std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    back_off_until([&] {
      return !loan.is_held_by(this) || loan.custody_ != Loan::moved ||
             std::chrono::steady_clock::now() >= deadline;
    });
    auto custody = Loan::moved;
    loan.custody_.compare_exchange_strong(custody, Loan::moved_long_ago);
    return !loan.is_held_by(this);
  }

 private:
  friend class LeasedLoans;

  /// The next thread to have these must not take the handles for its own.
  void disown() {
    for (Loan* loan : known_) {
      const Loans* holder = this;
      loan->holder_.compare_exchange_strong(holder, nullptr);
    }
  }

  void take(Loan& loan, Loan::Custody custody) {
    if (loan.holder_.load(std::memory_order_relaxed) != this) {
      loan.holder_.store(this, std::memory_order_relaxed);
      if (loan.home_ != this) remember(loan);
    }
    loan.custody_.store(custody, std::memory_order_release);
  }

  [[gnu::noinline]] Loan& spare_loan() {
    if (spare_.empty()) spare_.push_back(&own_.emplace_back(*this));
    Loan& loan = *spare_.back();
    spare_.pop_back();
    remember(loan);
    return loan;
  }

  /// Tidying only when the list has doubled keeps the cost for each loan constant.
  [[gnu::noinline]] void remember(Loan& loan) {
    if (known_.size() >= 2 * kept_ + 8) tidy();
    known_.push_back(&loan);
  }

  [[gnu::noinline]] void tidy() {
    std::erase_if(known_, [this](Loan* loan) {
      if (loan->home_ != this) return !loan->is_held_by(this);
      if (loan == latest_ || loan->lender() != nullptr) return false;
      spare_.push_back(loan);
      return true;
    });
    // One that has left and come back is in the list twice.
    std::ranges::sort(known_);
    known_.erase(std::ranges::unique(known_).begin(), known_.end());
    kept_ = known_.size();
  }

  std::deque<Loan> own_;
  Loan* latest_ = &own_.emplace_back(*this);
  std::vector<Loan*> known_{latest_};  // all that may be open
  std::vector<Loan*> spare_;
  std::size_t kept_ = 0;
  Loans* next_unused_ = nullptr;
};

/// A thread's lease of a Loans. Handles outlive threads, so it is passed on and never freed.
class [[gnu::visibility("default")]] LeasedLoans {
 public:
  [[nodiscard]] Loans* get() const { return loans_; }

  [[gnu::noinline]] Loans& begin() {
    const std::scoped_lock lock(mutex);
    loans_ = unused == nullptr ? new Loans : std::exchange(unused, unused->next_unused_);
    return *loans_;
  }

  void end() {
    if (loans_ == nullptr) return;
    loans_->disown();
    const std::scoped_lock lock(mutex);
    loans_->next_unused_ = std::exchange(unused, loans_);
    loans_ = nullptr;
  }

 private:
  static inline constinit std::mutex mutex;
  static inline constinit Loans* unused = nullptr;

  Loans* loans_ = nullptr;
};

[[gnu::visibility("default")]] inline Loans& this_threads_loans() {
  static constinit thread_local LeasedLoans lease;
  if (lease.get() != nullptr) [[likely]]
    return *lease.get();
  static thread_local const struct AtThreadExit {
    ~AtThreadExit() { lease.end(); }
  } at_thread_exit;
  return lease.begin();
}

}  // namespace ringside::detail
