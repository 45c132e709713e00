#include <format>
#include <ringside/ring/types.hpp>

#include "scenario/ring/ring_structure.hpp"
#include "scenario/sentences.hpp"

namespace ringside::scenario {

using engine::Access;
using engine::Action;

namespace {

std::string about_count(const Access& step) {
  const std::uint64_t at = step.label.index;
  if (step.action != Action::load) {
    return std::format("{} the count at offset {} from {} to {}",
                       step.action == Action::subtract ? "lowers"
                       : step.action == Action::add    ? "raises"
                                                       : "overwrites",
                       at, step.before, step.after);
  }
  if (!is_in(step, "is_barrier"))
    return std::format("reads the count at offset {}: {}", at, step.before);
  return step.before == 0
             ? std::format("scans offset {}: the count is 0, so that record may go", at)
             : std::format("scans offset {}: the count is {}, a barrier", at, step.before);
}

std::string about_head(const Access& step) {
  const auto offset = [](std::uint64_t word) { return number(head_word::offset(word)); };
  const bool busy = (step.before & head_word::busy) != 0;
  const bool dirty = (step.before & head_word::dirty) != 0;
  if (step.action == Action::load) {
    return std::format("reads the head: {}{}{}", offset(step.before), busy ? ", BUSY" : "",
                       dirty ? ", DIRTY" : "");
  }
  if (is_in(step, "move_head")) {
    return step.failed ? "fails to move the head: a reader has attached since the scan began"
                       : std::format("moves the head from {} to {}", offset(step.before),
                                     offset(step.after));
  }
  if (step.failed) return "loses a race for the head word, and will try again";
  if (is_in(step, "thaw_head")) return "clears BUSY: the head may move again";
  if (is_in(step, "clear_head_flags")) return "clears DIRTY, so that the next attach will show";
  return std::format("sets {} on the head, which is at {}",
                     (step.after & head_word::dirty) != 0 ? "BUSY and DIRTY" : "BUSY",
                     offset(step.before));
}

std::string about_places(const Access& step) {
  if (step.action == Action::load) return std::format("counts the readers: {}", step.before);
  if (step.failed) return "loses a race for a place, and will try again";
  return step.action == Action::subtract ? "gives up its place among the readers"
                                         : std::format("becomes reader number {}", step.after);
}

}  // namespace

std::string describe_ring_step(const Access& step) {
  if (step.is("count")) return about_count(step);
  if (step.is("head")) return about_head(step);
  if (step.is("readers")) return about_places(step);
  if (step.is("tail")) {
    return step.action == Action::load
               ? std::format("reads the tail: {}", step.before)
               : std::format("publishes the record: the tail goes from {} to {}", step.before,
                             step.after);
  }
  if (step.is("record")) {
    return step.action == Action::read
               ? std::format("reads the record at offset {}", step.label.index)
               : std::format("copies {} bytes in after offset {}", step.operand, step.label.index);
  }
  if (step.is("contents")) {
    return std::format("copies {} into a ring of {}", counted(step.operand, "byte"),
                       step.label.index);
  }
  if (step.is("busy")) return "for BUSY to clear";
  if (step.is("wake")) return "for a message";
  return {};
}

}  // namespace ringside::scenario
