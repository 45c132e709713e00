#include <print>
#include <ringside/sync.hpp>
#include <thread>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "model/wording.hpp"
#include "modes/live/live_session.hpp"

namespace ringside::app {

namespace {

constexpr double default_run_seconds = 2;
constexpr std::chrono::seconds progress_interval{2};

void tell_of_progress(const core::Frame& frame) {
  const auto working = std::ranges::count_if(frame.threads, [](const auto& thread) {
    return thread.state != engine::ThreadReport::State::done;
  });
  std::string levels;
  if (!frame.gauges.empty() && frame.gauges.front().value > 0)
    levels = std::format("; {}: {:.0f}", frame.gauges.front().name, frame.gauges.front().value);
  std::print(stderr, "ringside: {:.0f} s: waiting for {} to finish{}\n", frame.seconds,
             core::counted(static_cast<std::uint64_t>(working), "thread"), levels);
}

core::Frame run_for(const core::Scenario& loaded, std::optional<double> seconds) {
  core::LiveRun live(loaded, {}, engine::Priority::normal);
  const Deadline end =
      !loaded.has_roles() && !seconds
          ? no_deadline
          : deadline_after(std::chrono::duration<double>(seconds.value_or(default_run_seconds)));
  const std::stop_token stop = interruption();
  while (live.tick() && !stop.stop_requested() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_until(std::min(end, deadline_after(core::LiveSession::frame_time)));
  Deadline next_word = deadline_after(progress_interval);
  return live.finish([&] {
    if (std::chrono::steady_clock::now() > next_word) {
      next_word = deadline_after(progress_interval);
      tell_of_progress(live.frame({}));
    }
    return !seconds && !stop.stop_requested();
  });
}

std::vector<std::string> scripts_cut_short(const core::Frame& frame) {
  std::vector<std::string> names;
  for (const core::ThreadView& thread : frame.threads) {
    if (thread.operations_left > 0 && !frame.violation) names.push_back(thread.name);
  }
  return names;
}

void print_as_json(const core::Frame& frame) {
  Json json{{"threads", Json::array()},
            {"counters", Json::object()},
            {"violations", Json::array()},
            {"cut_short", scripts_cut_short(frame)},
            {"seconds", frame.seconds}};
  for (const core::ThreadView& thread : frame.threads) {
    json["threads"].push_back({{"name", thread.name},
                               {"role", thread.role.empty() ? "script" : thread.role},
                               {"operations", thread.operations}});
  }
  for (const auto& [name, value] : frame.counters) json["counters"][std::string(name)] = value;
  if (frame.violation) {
    const core::ThreadView* thread = frame.thread(frame.violation->thread);
    json["violations"].push_back({{"kind", frame.violation->kind.name},
                                  {"message", frame.violation->message},
                                  {"thread", thread == nullptr ? Json() : Json(thread->name)},
                                  {"source", source_of(frame.violation->where)}});
  }
  print_json(json);
}

void print_as_text(const core::Frame& frame, const core::Scenario& loaded) {
  for (const core::ThreadView& thread : frame.threads) {
    std::print(
        "{:<16} {:>12} operations{}\n", thread.name, thread.operations,
        thread.operations_left > 0 ? std::format(", {} not begun", thread.operations_left) : "");
  }
  for (const auto& [name, value] : frame.counters) std::print("{:<16} {:>12}\n", name, value);
  if (frame.violation) {
    std::print("Violation ({}): {}\n", frame.violation->kind.name, frame.violation->message);
  } else if (const auto cut = scripts_cut_short(frame); !cut.empty()) {
    std::print("incomplete: no violation in {:.2f} s, but these scripts were cut short: {}.\n",
               frame.seconds, core::joined(cut, ", "));
  } else if (loaded.flaw != nullptr) {
    std::print(
        "The flaw did not strike in this run, which proves nothing. Try 'ringside explore'.\n");
  } else {
    std::print("No violation in {:.2f} s.\n", frame.seconds);
  }
}

}  // namespace

Exit run(const Arguments& arguments) {
  const core::Scenario loaded = arguments.load();
  const core::Frame frame = run_for(loaded, arguments.seconds);
  arguments.json ? print_as_json(frame) : print_as_text(frame, loaded);
  if (frame.violation) return Exit::violation;
  return scripts_cut_short(frame).empty() ? Exit::fine : Exit::incomplete;
}

}  // namespace ringside::app
