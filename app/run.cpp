#include <print>
#include <thread>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "scenario/live/live_session.hpp"

namespace ringside::app {

namespace {

constexpr double default_run_seconds = 2;

scenario::Frame run_for(const scenario::Scenario& loaded, std::optional<double> seconds) {
  const bool only_scripts =
      std::ranges::all_of(loaded.threads, &scenario::ThreadGroup::is_scripted);
  scenario::LiveRun live(loaded, {}, engine::Priority::normal);
  const Deadline end =
      only_scripts && !seconds
          ? no_deadline
          : deadline_after(std::chrono::duration<double>(seconds.value_or(default_run_seconds)));
  const std::stop_token stop = interruption();
  while (live.tick() && !stop.stop_requested() && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_until(std::min(end, deadline_after(scenario::LiveSession::frame_time)));
  }
  return live.finish();
}

void print_as_json(const scenario::Frame& frame) {
  Json json{{"threads", Json::array()},
            {"counters", Json::object()},
            {"violations", Json::array()},
            {"seconds", frame.seconds}};
  for (const scenario::ThreadView& thread : frame.threads) {
    json["threads"].push_back({{"name", thread.name},
                               {"role", thread.role.empty() ? "script" : thread.role},
                               {"operations", thread.operations}});
  }
  for (const auto& [name, value] : frame.counters) json["counters"][std::string(name)] = value;
  if (frame.violation) {
    const scenario::ThreadView* thread = frame.thread(frame.violation->thread);
    json["violations"].push_back({{"kind", frame.violation->kind},
                                  {"message", frame.violation->message},
                                  {"thread", thread == nullptr ? Json() : Json(thread->name)},
                                  {"source", source_of(frame.violation->where)}});
  }
  print_json(json);
}

void print_as_text(const scenario::Frame& frame, const scenario::Scenario& loaded) {
  for (const scenario::ThreadView& thread : frame.threads) {
    std::print("{:<16} {:>12} operations\n", thread.name, thread.operations);
  }
  for (const auto& [name, value] : frame.counters) std::print("{:<16} {:>12}\n", name, value);
  if (frame.violation) {
    std::print("Violation ({}): {}\n", frame.violation->kind, frame.violation->message);
  } else if (loaded.flaw != nullptr) {
    std::print(
        "The flaw did not strike in this run, which proves nothing. Try 'ringside explore'.\n");
  } else {
    std::print("No violation in {:.2f} s.\n", frame.seconds);
  }
}

}  // namespace

Exit run(const Arguments& arguments) {
  const scenario::Scenario loaded = arguments.load();
  const scenario::Frame frame = run_for(loaded, arguments.seconds);
  arguments.json ? print_as_json(frame) : print_as_text(frame, loaded);
  return frame.violation ? Exit::violation : Exit::fine;
}

}  // namespace ringside::app
