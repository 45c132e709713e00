#include "app/interruption.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "engine/live/start_thread.hpp"

namespace ringside::app {

namespace {

constexpr int status_of_a_signal = 128;

struct Request {
  std::stop_source stop;
  std::atomic<bool> is_heeded = false;
};

// Never destroyed, as its thread outlives main().
Request& request() {
  static auto* only = new Request;
  return *only;
}

void await(const sigset_t& signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  if (request().is_heeded) {
    std::fputs("ringside: interrupted; stopping with what there is so far\n", stderr);
    request().stop.request_stop();
    sigwait(&signals, &signal);
  }
  std::fputs("ringside: interrupted; no file was left half written\n", stderr);
  std::_Exit(status_of_a_signal + signal);
}

}  // namespace

void watch_for_interruption() {
  // These become errors of the write that met them, which can say what was being written.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals{};
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell has a background job ignore SIGINT, and sigwait() would take it all the same.
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  try {
    engine::start_thread([signals] { await(signals); }).detach();
  } catch (const engine::NoThread&) {
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }
}

std::stop_token interruption() {
  request().is_heeded = true;
  return request().stop.get_token();
}

}  // namespace ringside::app
