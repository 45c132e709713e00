/// What a lesson's page can wait for, and how the real state is judged.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/frame.hpp"
#include "model/scenario.hpp"
#include "modes/job/mode_id.hpp"

namespace ringside::core {

/// Whatever is left empty matches anything.
struct FactPattern {
  std::string thread;
  std::string name;
  std::vector<std::string> values;  ///< The first few.

  [[nodiscard]] bool matches(const std::string& of_thread, const Fact& fact) const;
};

/// Part of a sentence of format 1.
struct WordsPattern {
  std::string text;

  [[nodiscard]] bool matches(const std::string& of_thread, const Fact& fact) const;
};

namespace until {

struct Violated {
  std::vector<engine::ViolationKind> kinds;  ///< Any one of them.
};
struct Finished {};
struct Setting {
  std::string key;
  std::string value;
};
struct Growth {
  std::string_view counter;
  std::uint64_t amount;
};
struct Frozen {
  bool any;
};
struct Seen {
  enum class In : std::uint8_t { last_step, result, next_step, wait, any_status };
  In where;
  std::variant<FactPattern, WordsPattern> what;

  [[nodiscard]] bool matches(const std::string& of_thread, const Fact& fact) const {
    return std::visit([&](const auto& pattern) { return pattern.matches(of_thread, fact); }, what);
  }
};

}  // namespace until

using Condition = std::variant<until::Violated, until::Finished, ModeOutcome, until::Setting,
                               until::Growth, until::Frozen, until::Seen>;

/// Decides from the real state whether the student has done what a page asks.
class Watcher {
 public:
  explicit Watcher(std::vector<Condition> conditions = {}) : conditions_(std::move(conditions)) {}

  /// Returns whether every condition holds now.
  [[nodiscard]] bool sees_it_done(const Scenario& scenario, const Frame* frame,
                                  ModeOutcome outcome);

 private:
  std::vector<Condition> conditions_;
  std::optional<Frame> first_;  // in which all but the counters' conditions held
};

}  // namespace ringside::core
