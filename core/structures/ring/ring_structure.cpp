#include <format>

#include "engine/observed/observed.hpp"
#include "model/bad_input.hpp"
#include "structures/all.hpp"
#include "structures/ring/ring_world.hpp"

namespace ringside::core {

namespace {

using engine::Action;
using Change = Parameter::Change;

constexpr std::int64_t min_capacity = Ring<>::min_capacity;
constexpr std::int64_t max_capacity = std::int64_t{1} << 30;

std::vector<Parameter> ring_parameters() {
  return {
      {.name = "readers",
       .label = "Readers",
       .help = "Every reader gets every message. A reader count is one byte, so 255 is the most.",
       .initial = 3,
       .max = Ring<>::max_readers,
       .change = Change::while_running,
       .lifted_by = "ring-count-overflow",
       .lifted_max = 300},
      {.name = "capacity",
       .label = "Ring bytes",
       .help = "The writer resizes the ring while the readers stay attached.",
       .initial = 256,
       .min = min_capacity,
       .max = max_capacity,
       .change = Change::while_running,
       .is_bytes = true},
      {.name = "guard",
       .label = "Head guard",
       .help = "What keeps the head still while a reader attaches: a read-write lock, or two flags "
               "in the head word.",
       .choices = {"rwlock", "cas"}},
      {.name = "payload_min",
       .label = "Least payload",
       .help = "Each message has a random size from the least to the most.",
       .initial = 12,
       .max = max_payload,
       .change = Change::while_running,
       .is_bytes = true},
      {.name = "payload_max",
       .label = "Most payload",
       .help = "Each message has a random size from the least to the most.",
       .initial = 36,
       .max = max_payload,
       .change = Change::while_running,
       .is_bytes = true,
       .at_least = "payload_min"},
      untimed(
          tunable("resume_every", "Resume every",
                  "After this many batches a reader detaches, and resumes from its saved offset. "
                  "0 is never.",
                  0, 1'000'000)),
  };
}

std::vector<Role> ring_roles() {
  return {
      {"writer", "", 3,
       [](const Scenario& scenario, int) {
         return std::format("write {}; write {}", scenario.value("payload_max"),
                            scenario.value("payload_min"));
       }},
      {"reader", "readers", 8,
       [](const Scenario&, int index) {
         return index == 0 ? "attach oldest; wait; read" : "attach newest; read";
       }},
  };
}

std::vector<OperationForm> ring_operations() {
  return {
      {RingVerb::write, "write BYTES", "Writes a message with this much payload.", 0, max_payload},
      {RingVerb::resize, "resize BYTES", "Changes the capacity.", min_capacity, max_capacity},
      {RingVerb::attach_oldest, "attach oldest", "Becomes a reader at the head."},
      {RingVerb::attach_newest, "attach newest", "Becomes a reader at the tail."},
      {RingVerb::attach_saved, "attach saved", "Resumes where it, or the setup, last detached."},
      {RingVerb::attach_at, "attach at OFFSET", "Resumes at this offset.", 0, 1ULL << 60},
      {RingVerb::read, "read", "Reads one batch: all that is published."},
      {RingVerb::wait, "wait", "Sleeps until there is a message."},
      {RingVerb::detach, "detach", "Stops being a reader, and saves its offset."},
      {RingVerb::crowd, "crowd READERS", "Attaches idle readers at the head, for good.", 1, 300},
  };
}

std::vector<Trouble> ring_troubles() {
  return {
      {.id = "stall",
       .label = "Stall a reader",
       .undo_label = "Let the reader go",
       .help = "Freezes a reader between batches. Its barrier stays, and the writer must drop.",
       .role = "reader",
       .freeze_at = {{"read-write lock", Action::lock_shared}}},
      {.id = "freeze-in-lock",
       .label = "Freeze one in the lock",
       .undo_label = "Let it out of the lock",
       .help = "Freezes a reader while it holds the read lock. Under the rwlock guard that blocks "
               "the writer; under cas the writer goes on.",
       .role = "reader",
       .freeze_at = {{"record", Action::read}}},
      burst("writer", "The writer offers 20 messages as fast as it can."),
      {.id = "late-reader",
       .label = "Add a late reader",
       .help = "It attaches at the head, and gets all the history that there is.",
       .parameter = "readers",
       .new_value = [](std::int64_t readers) { return readers + 1; }},
      {.id = "resize",
       .label = "Resize the ring",
       .help = "Doubles the ring or halves it, by turns, with the readers attached.",
       .parameter = "capacity",
       .new_value =
           [](std::int64_t bytes) {
             return std::bit_width(static_cast<std::uint64_t>(bytes)) % 2 == 1 ? bytes * 2
                                                                               : bytes / 2;
           }},
  };
}

void check_ring(const Scenario& scenario) {
  std::int64_t writers = scenario.count_of("writer");
  for (const ThreadGroup& group : scenario.threads) {
    const auto write = std::ranges::find_if(group.script, [](const Operation& operation) {
      return operation.is(RingVerb::write) || operation.is(RingVerb::resize);
    });
    if (write != group.script.end() && ++writers > 1) {
      throw BadInput(write->origin,
                     "a ring has one writer, but {} is a second thread "
                     "that writes or resizes",
                     in_quotes(group.name));
    }
  }
}

}  // namespace

Structure ring_structure() {
  return {.name = "ring",
          .title = "Ring",
          .parameters = ring_parameters(),
          .roles = ring_roles(),
          .operations = ring_operations(),
          .flaws = ring_flaws(),
          .troubles = ring_troubles(),
          .violations = {std::from_range, ring_violations},
          .phrases = {std::from_range, ring_phrases},
          .rates_title = "Messages per second",
          .rates = {"written", "dropped"},
          .gauges_title = "Reader lag, bytes",
          .measuring = {"guard",
                        "messages",
                        {"capacity=1MiB", "payload_min=16", "payload_max=240"},
                        ring_workload},
          .check = check_ring,
          .make_world =
              [](const Scenario& scenario) {
                return std::make_unique<RingWorld<engine::Observed>>(scenario);
              },
          .describe = describe_ring_step,
          .read = read_ring_value};
}

}  // namespace ringside::core
