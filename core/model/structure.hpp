/// All that the rest of the program knows of a structure. Controls, command-line checks and help
/// are built from this, so they name none.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/live/orders.hpp"
#include "model/flaw.hpp"
#include "model/memory_view.hpp"
#include "model/phrase.hpp"
#include "model/script.hpp"
#include "model/trial.hpp"

namespace ringside::core {

namespace limits {
inline constexpr std::int64_t threads_in_role = 64;
}

struct Scenario;
class World;

struct Parameter {
  enum class Change : std::uint8_t { restarts, while_running };

  std::string_view name;
  std::string_view label;
  std::string_view help;
  std::int64_t initial = 0;
  std::int64_t min = 0;
  std::int64_t max = 0;
  Change change = Change::restarts;
  std::vector<std::string> choices{};  ///< If there are any, the value is an index into them.
  bool is_bytes = false;
  std::string_view at_least{};   ///< Another parameter, which this may not be below.
  std::string_view lifted_by{};  ///< A flaw that raises `max` to `lifted_max`.
  std::int64_t lifted_max = 0;
  bool is_measured = true;  ///< Whether the timed workload heeds it.
};

/// One that can change while the run goes on.
[[nodiscard]] inline Parameter tunable(std::string_view name, std::string_view label,
                                       std::string_view help, std::int64_t initial,
                                       std::int64_t max = limits::threads_in_role) {
  return {name, label, help, initial, 0, max, Parameter::Change::while_running};
}

[[nodiscard]] inline Parameter untimed(Parameter parameter) {
  parameter.is_measured = false;
  return parameter;
}

/// An endless workload.
struct Role {
  std::string_view name;
  std::string_view count_parameter;  ///< Empty if there is only ever one such thread.
  double rest_steps;                 ///< Between operations, in slow motion.
  /// A few operations that stand in for the `index`th such thread where a run must end.
  std::function<std::string(const Scenario&, int index)> sample;
};

/// One click that makes something go wrong, or go differently. It does one of four things.
struct Trouble {
  std::string_view id;  ///< As a lesson names it.
  std::string_view label;
  std::string_view undo_label{};  ///< Empty if there is nothing to undo.
  std::string_view help;
  std::string_view role{};
  std::optional<engine::StepPattern> freeze_at{};  ///< Freezes one thread of the role there.
  std::uint64_t hurry = 0;                         ///< Has the role do this many flat out.
  bool slows = false;                              ///< Slows one thread of the role.
  std::string_view parameter{};                    ///< Gives this parameter a new value.
  std::function<std::int64_t(std::int64_t)> new_value{};
};

[[nodiscard]] inline Trouble burst(std::string_view role, std::string_view help) {
  return {.id = "burst", .label = "Send a burst", .help = help, .role = role, .hurry = 20};
}

enum class Contender : std::uint8_t { library, mutex };
/// Runs for about this long, and checks its results.
using Workload = std::function<Timing(std::chrono::nanoseconds)>;

struct Measuring {
  std::string_view variant;        ///< The parameter whose choices are compared.
  std::string_view unit;           ///< What an operation is, in the plural.
  std::vector<std::string> roomy;  ///< Settings that suit speed, and not a picture.
  /// Throws BadInput for settings that cannot be timed.
  std::function<Workload(const Scenario&, Contender)> workload;
  std::string_view wrong_variant{};  ///< A choice that is timed for contrast, and cannot win.
};

struct Structure {
  std::string_view name;
  std::string_view title;
  std::vector<Parameter> parameters;
  std::vector<Role> roles;  ///< In the order in which they stop at the end of a run.
  std::vector<OperationForm> operations;
  std::vector<const Flaw*> flaws;
  std::vector<Trouble> troubles;
  std::vector<engine::ViolationKind> violations;  ///< All that its checks can find.
  std::vector<Phrase> phrases;                    ///< All that can be said of its threads.
  bool has_listeners = false;

  std::string_view rates_title;
  std::vector<std::string_view> rates;  ///< Counters to chart. The last is the bad news.
  std::string_view gauges_title;

  Measuring measuring;

  /// Checks what the parameters' ranges and the operations' forms cannot. Throws BadInput.
  std::function<void(Scenario&)> check;
  std::function<std::unique_ptr<World>(const Scenario&)> make_world;
  /// What a step does, or for a wait what is awaited. Empty where a general phrase will do.
  std::function<std::optional<Fact>(const engine::Access&)> describe;
  /// An atomic and its value, for the picture of memory. Empty where its name and a number will do.
  std::optional<Reading> (*read)(Label variable, std::uint64_t value) = nullptr;

  [[nodiscard]] const Parameter* parameter(std::string_view wanted) const {
    return item_with(parameters, &Parameter::name, wanted);
  }
  [[nodiscard]] const Role* role(std::string_view wanted) const {
    return item_with(roles, &Role::name, wanted);
  }
  [[nodiscard]] const Role* role_counted_by(std::string_view wanted) const {
    return item_with(roles, &Role::count_parameter, wanted);
  }
  [[nodiscard]] const Flaw* flaw(std::string_view wanted) const {
    const auto* found = item_with(flaws, &Flaw::id, wanted);
    return found == nullptr ? nullptr : *found;
  }
};

}  // namespace ringside::core
