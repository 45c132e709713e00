#include <format>
#include <ringside/window/entry.hpp>

#include "scenario/sentences.hpp"
#include "scenario/window/window_structure.hpp"

namespace ringside::scenario {

using engine::Access;
using engine::Action;

namespace {

const char* state_in(std::uint64_t word) {
  if (entry_word::is_locked(word)) return "LOCKED";
  return (word & entry_word::use) != 0 || entry_word::count(word) > 0 ? "USE" : "NULL";
}

std::string about_lost_race(const Access& step) {
  const std::uint64_t slot = step.label.index;
  const std::uint64_t count = entry_word::count(step.before);
  if (is_in(step, "take_last_count")) {
    return std::format("fails to take the count of slot {} from 1 to 0: it is {}", slot, count);
  }
  if (is_in(step, "count_window")) {
    return std::format("leaves the count of slot {} at {}: the window is counted already", slot,
                       count);
  }
  return std::format("loses a race for slot {}, which is now {} with count {}", slot,
                     state_in(step.before), count);
}

std::string about_entry(const Access& step) {
  const std::uint64_t slot = step.label.index;
  const std::uint64_t before = entry_word::count(step.before);
  const std::uint64_t after = entry_word::count(step.after);
  if (step.action == Action::load) {
    return std::format("looks at slot {}: {}, count {}", slot, state_in(step.before), before);
  }
  if (step.failed) return about_lost_race(step);
  const std::string counts = std::format("the count goes from {} to {}", before, after);
  if (entry_word::is_locked(step.before) != entry_word::is_locked(step.after)) {
    return std::format("takes slot {} from {} to {}{}", slot, state_in(step.before),
                       state_in(step.after), before == after ? "" : ", and " + counts);
  }
  if (before == after) return std::format("stores {} in slot {} again", state_in(step.after), slot);
  const bool by_reader = is_in(step, "pin") || is_in(step, "unpin") ||
                         is_in(step, "check_then_pin") || is_in(step, "reader_frees");
  if (by_reader)
    return std::format("{} slot {}: {}", after > before ? "pins" : "unpins", slot, counts);
  return std::format("{} the window's reference to slot {}: {}",
                     after > before ? "counts" : "takes away", slot, counts);
}

std::string about_chain(const Access& step) {
  const std::uint64_t slot = step.label.index;
  if (is_in(step, "chain_of") || is_in(step, "free_chain")) {
    if (step.action == Action::load) return std::format("frees the values in slot {}", slot);
    return std::format("clears the chain of slot {}", slot);
  }
  if (is_in(step, "is_ours_sliding"))
    return std::format("looks whether slot {} still has its values", slot);
  if (is_in(step, "newest")) return std::format("takes the newest value in slot {}", slot);
  if (step.action == Action::load) {
    return step.before == 0
               ? std::format("finds no value in slot {} to overwrite", slot)
               : std::format("asks whether it may overwrite the value in slot {}", slot);
  }
  return step.failed ? std::format("loses a race to append to slot {}, and will ask again", slot)
                     : std::format("appends its value to the chain of slot {}", slot);
}

}  // namespace

std::string describe_window_step(const Access& step) {
  const std::uint64_t id = step.label.index;
  if (step.is("entry")) return about_entry(step);
  if (step.is("chain")) return about_chain(step);
  if (step.is("value")) return std::format("uses the value that it got for id {}", id);
  if (step.is("readers")) return std::format("for the readers of entry {}", id);
  if (step.is("unlocked")) return std::format("for entry {} to be unlocked", id);
  if (step.is("turn")) return std::format("for last_start to reach {}", id);
  if (step.is_atomic() && step.action != Action::load && !step.failed) {
    return step.before == step.after
               ? std::format("confirms that {} is still {}", step.label.name, step.after)
               : std::format("moves {} from {} to {}", step.label.name, step.before, step.after);
  }
  return {};
}

}  // namespace ringside::scenario
