#pragma once

#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

namespace ringside::engine {

class NoThread : public std::runtime_error {
 public:
  explicit NoThread(const std::error_code& cause)
      : std::runtime_error("a thread could not be started: " + cause.message()) {}
};

/// Throws NoThread, as the system's own message does not say what it was that failed.
[[nodiscard]] std::jthread start_thread(auto body) {
  try {
    return std::jthread(std::move(body));
  } catch (const std::system_error& error) {
    throw NoThread(error.code());
  }
}

}  // namespace ringside::engine
