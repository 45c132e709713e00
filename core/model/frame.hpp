/// An immutable snapshot of a run. Views draw these, and hold no pointer into a running structure.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "engine/events/thread_report.hpp"
#include "engine/events/violation.hpp"
#include "model/memory_view.hpp"
#include "model/phrase.hpp"

namespace ringside::core {

using engine::ThreadId;

/// The part of a large structure that is on view. What the numbers count is up to the structure.
struct Viewport {
  std::optional<std::uint64_t> first{};  ///< Empty follows the action.
  std::uint64_t count = 48;

  bool operator==(const Viewport&) const = default;
};

/// A structure's state. Each structure derives its own.
struct Picture {
  virtual ~Picture() = default;
};

struct Counter {
  std::string_view name;
  std::uint64_t value;
};

/// A level to chart, such as a reader's lag.
struct Gauge {
  std::string name;
  double value;
  ThreadId thread{};  ///< Whose colour it takes, if anyone's.
};

/// How a thread appears everywhere.
struct Identity {
  ThreadId id{};
  std::string name;
  std::string role;  ///< Empty for a script.
  std::string badge;
  int colour = 0;
};

struct LockView {
  std::string_view name;
  bool shared;
  std::string words;  ///< Such as "the read lock".
};

struct ThreadView : Identity {
  engine::ThreadReport::State state{};
  bool can_step = false;  ///< Where the user is the scheduler.
  std::vector<Way> ways;  ///< There too, the newest first. Empty if there is only one to think of.
  bool frozen = false;
  bool leaving = false;
  std::vector<LockView> locks;  ///< That it holds.
  std::string activity;
  Fact standing;                 ///< What it will do next, or what it waits for and who holds that.
  std::string status;            ///< The same in words.
  std::optional<Label> awaited;  ///< What it is blocked on.
  std::source_location where;
  std::uint64_t operations = 0;
  std::uint64_t operations_left = 0;  ///< Of its script, on a real thread: those not yet begun.
  std::chrono::milliseconds delay{};

  /// The first way that C++ allows it to go other than the usual one, or null.
  [[nodiscard]] const Way* other_way() const {
    const auto found = std::ranges::find_if(
        ways, [](const Way& way) { return way.is_allowed && way.departure.is_stale(); });
    return found == ways.end() ? nullptr : &*found;
  }
  [[nodiscard]] bool waits_for(std::string_view variable) const {
    return state == engine::ThreadReport::State::waiting && awaited && awaited->name == variable;
  }
};

struct StepView {
  ThreadId thread{};
  Fact fact;
  std::string sentence;
  Label variable;
  std::source_location where;
  bool is_stale = false;
};

struct EventView {
  Identity thread;
  Fact result;
  Tone tone{};
  std::string text;
};

/// `pending`: its thread has yet to come to where it will freeze.
enum class TroubleState : std::uint8_t { off, pending, in_force };

struct Frame {
  std::uint64_t run = 0;
  double seconds = 0;  ///< Of running, pauses not counted.
  std::shared_ptr<const Picture> picture;
  std::vector<ThreadView> threads;
  std::vector<Counter> counters;
  std::vector<Gauge> gauges;
  std::vector<EventView> events;      ///< Since the frame before.
  std::uint64_t events_left_out = 0;  ///< The same.
  std::optional<StepView> last_step;
  MemoryView memory;                   ///< Empty on real threads.
  std::vector<TroubleState> troubles;  ///< For each of the structure's, as it bears on threads.
  engine::Verdict violation;
  bool finished = false;  ///< Every thread had a script, and has ended.

  template <class Kind>
  [[nodiscard]] const Kind& picture_as() const {
    return dynamic_cast<const Kind&>(*picture);
  }
  [[nodiscard]] const ThreadView* thread(ThreadId id) const {
    return item_with(threads, &ThreadView::id, id);
  }
  [[nodiscard]] std::uint64_t counter(std::string_view name) const {
    const auto found = std::ranges::find(counters, name, &Counter::name);
    return found == counters.end() ? 0 : found->value;
  }
};

}  // namespace ringside::core
