#include "engine/search/fiber.hpp"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

#include <cxxabi.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <vector>

namespace ringside::engine {

namespace context = boost::context;

namespace {

constexpr std::size_t stack_size = 256 << 10;

/// A search makes millions of fibers, and mapping a stack takes longer than a whole run.
class Stacks {
 public:
  Stacks() = default;
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks() {
    for (context::stack_context& stack : spare_) source_.deallocate(stack);
  }

  context::stack_context take() {
    if (spare_.empty()) return source_.allocate();
    const context::stack_context stack = spare_.back();
    spare_.pop_back();
    return stack;
  }
  void give_back(context::stack_context stack) {
    // The fiber's last frames never returned, so their red zones are still marked.
    ASAN_UNPOISON_MEMORY_REGION(static_cast<char*>(stack.sp) - stack.size, stack.size);
    spare_.push_back(stack);
  }

 private:
  context::protected_fixedsize_stack source_{stack_size};
  std::vector<context::stack_context> spare_;
};

thread_local Stacks stacks;

/// The Fiber owns the stack, so that it outlives the last switch.
struct Lent {
  context::stack_context stack;
  [[nodiscard]] context::stack_context allocate() const { return stack; }
  void deallocate(context::stack_context& /*stack*/) const {}
};

// AddressSanitizer must be told of each change of stack.
#if defined(__SANITIZE_ADDRESS__)
constexpr auto leaving = __sanitizer_start_switch_fiber;
constexpr auto arrived = __sanitizer_finish_switch_fiber;
#else
void leaving(void** /*unused*/, const void* /*unused*/, std::size_t /*unused*/) {}
void arrived(void* /*unused*/, const void** /*unused*/, std::size_t* /*unused*/) {}
#endif

}  // namespace

Fiber::Fiber(std::function<void()> body)
    : body_(std::move(body)),
      stack_(stacks.take()),
      self_(std::allocator_arg, Lent{stack_}, [this](context::fiber&& caller) {
        arrived(nullptr, &caller_stack_.bottom, &caller_stack_.size);
        caller_ = std::move(caller);
        body_();
        returned_ = true;
        leaving(nullptr, caller_stack_.bottom, caller_stack_.size);
        return std::move(caller_);
      }) {}

Fiber::~Fiber() { stacks.give_back(stack_); }

void Fiber::resume() {
  void* saved = nullptr;
  leaving(&saved, static_cast<char*>(stack_.sp) - stack_.size, stack_.size);
  swap_exceptions();
  self_ = std::move(self_).resume();
  swap_exceptions();
  arrived(saved, nullptr, nullptr);
}

void Fiber::swap_exceptions() {
  std::swap(set_aside_, *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals()));
}

void Fiber::suspend() {
  void* saved = nullptr;
  leaving(&saved, caller_stack_.bottom, caller_stack_.size);
  caller_ = std::move(caller_).resume();
  arrived(saved, &caller_stack_.bottom, &caller_stack_.size);
}

}  // namespace ringside::engine
