#include "structures/all.hpp"
#include "structures/log/log_world.hpp"

namespace ringside::core {

namespace {

/// One of a part's parameters, which here takes a new run to change.
Parameter borrowed(const Structure& part, std::string_view name, std::int64_t initial) {
  Parameter parameter = *part.parameter(name);
  parameter.initial = initial;
  parameter.change = Parameter::Change::restarts;
  return parameter;
}

std::vector<Parameter> log_parameters(const Structure& window, const Structure& ring) {
  Parameter quorum = tunable("quorum", "Quorum", "The acknowledgements that commit an entry.", 2);
  quorum.min = 1;
  Parameter capacity = borrowed(ring, "capacity", 128);
  capacity.min = 32;
  capacity.help = "The size of the ring that commits are written to.";
  return {tunable("clients", "Clients", "They append pending entries.", 1),
          untimed(tunable("followers", "Followers", "They acknowledge entries, out of order.", 2)),
          tunable("readers", "Ring readers", "They follow the commits in the ring.", 1, 255),
          untimed(quorum),
          borrowed(window, "scheme", 1),
          borrowed(window, "common_size", 6),
          borrowed(window, "special_size", 7),
          capacity,
          borrowed(ring, "guard", 1),
          untimed(tunable("elections", "Elections", "How many times a new leader is elected.", 0,
                          1000))};
}

std::vector<Role> log_roles() {
  const auto always = [](const char* script) {
    return [script](const Scenario&, int) { return script; };
  };
  return {{"client", "clients", 22, always("append")},
          {"follower", "followers", 5, always("ack 0")},
          {"leader", "", 12, always("commit")},
          {"reader", "readers", 8, always("attach; read")}};
}

std::optional<Reading> read_log_value(Label variable, std::uint64_t value) {
  for (const auto read : {read_window_value, read_ring_value, read_notify_value}) {
    if (std::optional<Reading> reading = read(variable, value)) return reading;
  }
  return {};
}

std::optional<Fact> describe_log_step(const engine::Access& step) {
  for (const auto describe : {describe_window_step, describe_ring_step, describe_notify_step}) {
    if (std::optional<Fact> fact = describe(step)) return fact;
  }
  const bool looks = step.action == engine::Action::load;
  if (step.is("leader") && looks) return LogFacts::of("see-leader", step.before);
  if (step.is("leader")) return LogFacts::of("become-leader", step.after);
  if (!step.is("acks")) return {};
  return looks || step.failed ? LogFacts::of("see-acks")
                              : LogFacts::of("acknowledge", step.after >> 8, step.after & 0xFF);
}

}  // namespace

Structure log_structure() {
  const Structure window = window_structure();
  const Structure ring = ring_structure();
  std::vector<const Flaw*> all_flaws;
  std::vector<engine::ViolationKind> all_violations;
  std::vector<Phrase> all_phrases(std::from_range, log_phrases);
  for (const Structure& part : {window, notify_structure(), ring}) {
    all_flaws.append_range(part.flaws);
    all_violations.append_range(part.violations);
    all_phrases.append_range(part.phrases);
  }
  return {
      .name = "log",
      .title = "Replicated log",
      .parameters = log_parameters(window, ring),
      .roles = log_roles(),
      .operations =
          {{LogVerb::append, "append", "Adds a pending entry at the end."},
           {LogVerb::ack, "ack ID", "Acknowledges an entry, and commits it if that makes a quorum.",
            0, 1'000'000},
           {LogVerb::commit, "commit", "Slides committed entries out, and announces each."},
           {LogVerb::elect, "elect",
            "Becomes the new leader. Nothing is acknowledged until its barrier."},
           {LogVerb::sync_barrier, "barrier", "Writes the sync barrier, with set_special."},
           {LogVerb::attach, "attach", "Becomes a reader of the ring."},
           {LogVerb::read, "read", "Reads the commits that are in the ring."}},
      .flaws = all_flaws,
      .troubles =
          {{.id = "slow-follower",
            .label = "Slow a follower",
            .undo_label = "Speed the follower up",
            .help = "It rests long between acknowledgements, so pending entries fill the window.",
            .role = "follower",
            .slows = true},
           ring.troubles.front(),
           {.id = "elect",
            .label = "Elect a new leader",
            .help = "Nothing commits until it has written a sync barrier, and by then the window "
                    "is full.",
            .parameter = "elections",
            .new_value = [](std::int64_t elections) { return elections + 1; }}},
      .violations = all_violations,
      .phrases = all_phrases,
      .rates_title = "Entries per second",
      .rates = {"appended", "committed", "dropped"},
      .gauges_title = "Commit lag, entries",
      .measuring = {"scheme",
                    "commits",
                    {"common_size=4096", "special_size=4096", "capacity=1MiB"},
                    log_workload},
      .check = [](Scenario&) {},
      .make_world = [](const Scenario& scenario) { return std::make_unique<LogWorld>(scenario); },
      .describe = describe_log_step,
      .read = read_log_value};
}

}  // namespace ringside::core
