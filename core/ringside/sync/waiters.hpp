/// Threads that sleep until there is news. A wake is never lost if both sides keep this order:
///
///     sleeper                         waker
///     ticket = join()                 make the news true
///     if (no news) sleep(ticket)      wake_all()
///
/// A wake that comes between join() and sleep() spoils the ticket, so sleep() returns at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <ringside/sync/label.hpp>
#include <ringside/sync/parking.hpp>
#include <stop_token>

namespace ringside {

template <class Sync>
class Waiters {
 public:
  enum class Ticket : std::uint64_t {};

  explicit Waiters(Label label = {"waiters"}) : word_(label) {}

  [[nodiscard]] Ticket join() {
    // seq_cst: we store here and load the news, while the waker does the reverse.
    return Ticket{word_.fetch_or(someone, std::memory_order_seq_cst) | someone};
  }

  /// Returns false if the deadline or a request to stop came first.
  bool sleep(Ticket ticket, Deadline deadline = no_deadline, const std::stop_token& stop = {}) {
    return parking_.sleep({"wake"}, [&] { return is_woken(ticket); }, deadline, stop);
  }

  [[nodiscard]] bool is_woken(Ticket ticket) const {
    return Ticket{word_.load(std::memory_order_relaxed)} != ticket;
  }

  void wake_all() {
    // seq_cst pairs with join().
    auto seen = word_.load(std::memory_order_seq_cst);
    if ((seen & someone) == 0) return;
    // Adding one clears the flag and begins a new round. If this fails, another waker did it.
    if (word_.compare_exchange_strong(seen, seen + 1, std::memory_order_relaxed)) parking_.wake();
  }

 private:
  static constexpr std::uint64_t someone = 1;

  typename Sync::template Atomic<std::uint64_t> word_;  // round << 1 | someone
  typename Sync::Parking parking_;
};

}  // namespace ringside
