#pragma once

#include <boost/context/fiber.hpp>
#include <cstddef>
#include <functional>

namespace ringside::engine {

/// A function with a stack of its own, which takes turns with its caller on one thread.
/// It must have returned before it is destroyed, and must let no exception out.
class Fiber {
 public:
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Runs it until it suspends or returns.
  void resume();
  /// From inside.
  void suspend();
  [[nodiscard]] bool returned() const { return returned_; }

 private:
  struct Stack {
    const void* bottom = nullptr;
    std::size_t size = 0;
  };

  std::function<void()> body_;
  boost::context::stack_context stack_;
  boost::context::fiber self_;
  boost::context::fiber caller_;
  Stack caller_stack_;
  bool returned_ = false;
};

}  // namespace ringside::engine
