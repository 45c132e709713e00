#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/memory/orders.hpp"
#include "engine/search/move.hpp"
#include "model/script.hpp"
#include "model/structure.hpp"

namespace ringside::core {

inline constexpr std::int64_t file_format = 1;
/// Of a file that has a schedule, or rules of memory. Its steps are today's, and format 1's are
/// not.
inline constexpr std::int64_t run_format = 2;

namespace limits {
inline constexpr std::size_t file_bytes = 8 << 20;
inline constexpr std::size_t saved_run_bytes = 64 << 20;
inline constexpr std::size_t thread_tables = 512;
inline constexpr std::size_t script_threads = 64;
inline constexpr std::size_t name_length = 40;

inline constexpr std::int64_t delay_ms = 3'600'000;
}  // namespace limits

/// A role's or a listener's name, without spaces at either end. Throws BadInput.
[[nodiscard]] std::string checked_name(std::string name, std::string_view origin);
/// The same for a thread with a script, which may be a role's name with a number after it.
[[nodiscard]] std::string checked_thread_name(std::string name, std::string_view origin);

/// Threads that play a role, or one thread that follows a script.
struct ThreadGroup {
  std::string name;
  std::string role{};
  std::int64_t count = 1;
  std::chrono::milliseconds delay{};
  Script script{};
  std::string origin{};

  [[nodiscard]] bool is_scripted() const { return role.empty(); }
  [[nodiscard]] bool uses(auto verb) const {
    return item_with(script, &Operation::verb, std::to_underlying(verb));
  }
};

struct ListenerSpec {
  std::string name;
  Script script{};  ///< Run in its first callback.
};

/// One step of a saved run.
struct ScheduledStep {
  std::string thread;
  std::string step;  ///< Such as "load start". Empty if the file does not say.
  engine::Departure departure{};

  bool operator==(const ScheduledStep&) const = default;
};

/// What a saved run came to, in terms that outlast a change in the library's steps.
struct Story {
  /// An operation that was begun. Two whose steps overlap ran side by side.
  struct Act {
    std::string thread;
    std::string operation;
    std::size_t first_step;  ///< Counted from 1.
    std::size_t last_step;
    std::vector<std::string> results{};  ///< As a lesson would write them.

    bool operator==(const Act&) const = default;
  };

  std::vector<Act> acts;  ///< In the order of their first steps.
  std::string violation;  ///< Its kind, if there was one.
  bool is_over = false;

  bool operator==(const Story&) const = default;
};

/// What to run.
struct Scenario {
  const Structure* structure = nullptr;
  std::string name;  ///< A built-in name or a path.
  std::string title;
  std::string description;
  const Flaw* flaw = nullptr;
  Script setup;
  std::vector<ThreadGroup> threads;
  std::vector<ListenerSpec> listeners;
  engine::Rules rules;  ///< For runs on fibers. Real threads have the machine's.
  std::vector<ScheduledStep> schedule;
  Story story;  ///< Of the schedule. Empty if the file has none.
  std::int64_t schedule_format = run_format;

  [[nodiscard]] std::int64_t value(std::string_view parameter) const;
  [[nodiscard]] std::size_t size(std::string_view parameter) const { return value(parameter); }
  /// The value as a user would write it.
  [[nodiscard]] std::string text(std::string_view parameter) const;
  [[nodiscard]] bool states(std::string_view parameter) const {
    return settings_.contains(parameter);
  }
  [[nodiscard]] std::string origin_of(std::string_view parameter) const;
  [[nodiscard]] std::int64_t max_of(const Parameter& parameter) const;
  [[nodiscard]] std::int64_t count_of(std::string_view role) const;
  [[nodiscard]] bool has_scripts() const {
    return std::ranges::any_of(threads, &ThreadGroup::is_scripted);
  }
  [[nodiscard]] bool has_roles() const {
    return !std::ranges::all_of(threads, &ThreadGroup::is_scripted);
  }
  /// In the setup or in a thread.
  [[nodiscard]] bool uses(auto verb) const {
    return item_with(setup, &Operation::verb, std::to_underlying(verb)) != nullptr ||
           std::ranges::any_of(threads,
                               [verb](const ThreadGroup& group) { return group.uses(verb); });
  }
  /// For an enum whose values are in the order of the parameter's choices.
  template <class Choice>
  [[nodiscard]] Choice choice(std::string_view parameter) const {
    return static_cast<Choice>(value(parameter));
  }

  // These throw BadInput. After any change, call check().

  /// Sets a parameter, the flaw or the memory model, from text.
  void set(std::string_view key, std::string_view text, std::string_view origin);
  /// A parameter that counts a role's threads adds or removes them.
  void set_value(std::string_view parameter, std::int64_t value, std::string_view origin = {});
  void check();
  /// For when the threads have been replaced by hand.
  void forget_thread_counts();

 private:
  struct Setting {
    std::int64_t value;
    std::string origin;
  };

  void check_threads() const;
  void recount(const Role& role, std::int64_t count);

  std::map<std::string, Setting, std::less<>> settings_;
};

}  // namespace ringside::core
