#pragma once

#include <QTest>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

namespace ringside::test {

using Maker = std::function<std::unique_ptr<QObject>()>;

/// The test classes of this program, by the names of their files.
inline std::map<std::string, Maker>& classes() {
  static std::map<std::string, Maker> all;
  return all;
}

template <class Class>
bool enrol(const char* name) {
  return classes().emplace(name, std::make_unique<Class>).second;
}

/// Under `./run soak`, some tests go on for many minutes.
[[nodiscard]] inline bool is_soak() { return qEnvironmentVariableIsSet("RINGSIDE_SOAK"); }

/// Waits for what another thread is about to bring about. False if it never does.
template <class Condition>
[[nodiscard]] bool eventually(Condition holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(45);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return true;
}

}  // namespace ringside::test
