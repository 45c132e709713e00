#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <source_location>
#include <type_traits>

#include "engine/events/observer.hpp"

namespace ringside::engine {

/// An atomic with a probe before each operation. `Storage` is std::atomic<T> or std::atomic_ref<T>.
template <class T, class Storage = std::atomic<T>>
class ObservedAtomic {
  using Order = std::memory_order;
  using Where = std::source_location;
  static constexpr bool in_buffer = !std::is_same_v<Storage, std::atomic<T>>;

 public:
  explicit ObservedAtomic(Label label, T initial = {})
    requires(!in_buffer)
      : label_(label), value_(initial) {}
  ObservedAtomic(Label label, T& byte)
    requires in_buffer
      : label_(label), value_(byte), address_(&byte) {}

  /// For checks and pictures. It is no step and orders nothing, but the search knows of it.
  [[nodiscard]] T peek() const {
    const T value = value_.load(std::memory_order_acquire);
    if (watched()) [[unlikely]]
      report_peek(value);
    return value;
  }

  [[nodiscard, gnu::always_inline]] T load(Order order, Where where = Where::current()) const {
    return apply(Action::load, {}, order, where, [=, this] { return value_.load(order); });
  }

  [[gnu::always_inline]] void store(T value, Order order, Where where = Where::current()) {
    if (!watched()) return value_.store(value, order);
    apply(Action::store, value, order, where, [=, this] { return value_.exchange(value, order); });
  }

  [[gnu::always_inline]] T exchange(T to, Order order, Where where = Where::current()) {
    return apply(Action::exchange, to, order, where,
                 [=, this] { return value_.exchange(to, order); });
  }

  [[gnu::always_inline]] T fetch_add(T by, Order order, Where where = Where::current()) {
    return apply(Action::add, by, order, where, [=, this] { return value_.fetch_add(by, order); });
  }

  [[gnu::always_inline]] T fetch_sub(T by, Order order, Where where = Where::current()) {
    return apply(Action::subtract, by, order, where,
                 [=, this] { return value_.fetch_sub(by, order); });
  }

  [[gnu::always_inline]] T fetch_or(T bits, Order order, Where where = Where::current()) {
    return apply(Action::set_bits, bits, order, where,
                 [=, this] { return value_.fetch_or(bits, order); });
  }

  [[gnu::always_inline]] T fetch_and(T bits, Order order, Where where = Where::current()) {
    return apply(Action::keep_bits, bits, order, where,
                 [=, this] { return value_.fetch_and(bits, order); });
  }

  [[gnu::always_inline]] bool compare_exchange_strong(T& expected, T value, Order order,
                                                      Order failure_order,
                                                      Where where = Where::current()) {
    if (!watched()) return value_.compare_exchange_strong(expected, value, order, failure_order);
    return compare_exchange(expected, value, order, failure_order, where, false);
  }

  [[gnu::always_inline]] bool compare_exchange_strong(T& expected, T value, Order order,
                                                      Where where = Where::current()) {
    return compare_exchange_strong(expected, value, order, on_failure(order), where);
  }

  [[gnu::always_inline]] bool compare_exchange_weak(T& expected, T value, Order order,
                                                    Where where = Where::current()) {
    if (!watched()) return value_.compare_exchange_weak(expected, value, order);
    return compare_exchange(expected, value, order, on_failure(order), where, true);
  }

 private:
  [[gnu::always_inline]] T apply(Action action, T operand, Order order, Where where,
                                 auto operation) const {
    return watched() ? cooked(probed(access(action, operand, order, where), operation).before)
                     : operation();
  }

  /// It fails spuriously only if the observer says so, or no run could be replayed.
  [[gnu::cold, gnu::noinline]] bool compare_exchange(T& expected, T value, Order order,
                                                     Order failure_order, Where where,
                                                     bool is_weak) {
    Access attempt = access(Action::compare_exchange, value, order, where);
    attempt.expected = raw(expected);
    attempt.failure_order = failure_order;
    attempt.is_weak = is_weak;
    attempt = probed(attempt, [&] {
      T found = expected;
      value_.compare_exchange_strong(found, value, order, failure_order);
      return found;
    });
    expected = cooked(attempt.before);
    return !attempt.failed;
  }

  static T cooked(std::uint64_t value) {
    if constexpr (std::is_pointer_v<T>) {
      return std::bit_cast<T>(value);
    } else {
      return static_cast<T>(value);
    }
  }

  static std::uint64_t raw(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<std::uintptr_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  [[nodiscard, gnu::cold, gnu::noinline]] Access access(Action action, T operand, Order order,
                                                        Where where) const {
    const void* address = &value_;
    if constexpr (in_buffer) address = address_;
    return {.action = action,
            .label = label_,
            .extent = {address, sizeof(T)},  // NOLINT(bugprone-sizeof-expression)
            .where = where,
            .order = order,
            .operand = raw(operand),
            .in_buffer = in_buffer,
            .digest_at = pointee_digester(),
            .purpose = observer().purpose};
  }

  [[gnu::cold, gnu::noinline]] void report_peek(T value) const {
    observer().touch({.action = Action::ghost_read,
                      .label = label_,
                      .digest_at = pointee_digester(),
                      .before = raw(value)});
  }

  static constexpr DigestAt pointee_digester() {
    if constexpr (std::is_pointer_v<T>)
      return [](const void* pointer) { return digest(static_cast<T>(const_cast<void*>(pointer))); };
    return nullptr;
  }

  /// Returns the access, settled. `operation` returns the value that it found.
  [[gnu::cold, gnu::noinline]] static Access probed(Access access, auto operation) {
    Observer& thread = observer();
    const bool own_step = !thread.in_condition();
    if (own_step) thread.before(access);
    if (!thread.divert(access)) access.settle(raw(operation()));
    own_step ? thread.after(access) : thread.touch(access);
    return access;
  }

  Label label_;
  Storage value_;
  [[no_unique_address]] std::conditional_t<in_buffer, const void*, std::monostate> address_{};
};

}  // namespace ringside::engine
