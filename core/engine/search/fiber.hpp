#pragma once

#include <boost/context/fiber.hpp>
#include <cstddef>
#include <functional>

namespace ringside::engine {

/// A function with a stack of its own, which takes turns with its caller on one thread.
/// It must have returned before it is destroyed, and must let no exception out. It has its own
/// exceptions, as a thread does, and so may be suspended in a handler or while it unwinds.
class Fiber {
 public:
  explicit Fiber(std::function<void()> body);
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

  /// As the Itanium C++ ABI lays out a thread's __cxa_eh_globals.
  struct Exceptions {
    void* being_handled = nullptr;
    unsigned int uncaught = 0;
  };

  void swap_exceptions();

  std::function<void()> body_;
  boost::context::stack_context stack_;
  boost::context::fiber self_;
  boost::context::fiber caller_;
  Stack caller_stack_;
  Exceptions set_aside_;  // its own while it is suspended, and its caller's while it runs
  bool returned_ = false;
};

}  // namespace ringside::engine
