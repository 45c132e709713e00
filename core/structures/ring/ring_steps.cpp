#include <format>

#include "structures/ring/ring_terms.hpp"

namespace ringside::core {

using engine::Access;
using engine::Action;

namespace {

Fact about_count(const Access& step) {
  const std::uint64_t at = step.label.index;
  switch (step.action) {
    case Action::add: return RingFacts::of("raise-count", at, step.before, step.after);
    case Action::subtract: return RingFacts::of("lower-count", at, step.before, step.after);
    case Action::store: return RingFacts::of("overwrite-count", at, step.before, step.after);
    default:
      return step.is_for(RingPurpose::scan) ? RingFacts::of("scan", at, step.before)
                                            : RingFacts::of("read-count", at, step.before);
  }
}

Fact about_head(const Access& step) {
  using namespace head_word;
  const auto has = [](std::uint64_t word, std::uint64_t flag) { return (word & flag) != 0; };
  const Offset head = offset(step.before);
  if (step.action == Action::load)
    return RingFacts::of("read-head", head, has(step.before, busy), has(step.before, dirty));
  if (step.action == Action::keep_bits) return RingFacts::of("thaw-head");
  if (step.action == Action::store || offset(step.operand) != offset(step.expected))
    return step.failed ? RingFacts::of("fail-to-move-head")
                       : RingFacts::of("move-head", head, offset(step.after));
  if (step.failed) return RingFacts::of("lose-head");
  if (!has(step.after, busy)) return RingFacts::of("clear-dirty");
  return RingFacts::of("freeze-head", head, has(step.after, dirty));
}

Fact about_places(const Access& step) {
  if (step.action == Action::load) return RingFacts::of("count-readers", step.before);
  if (step.failed) return RingFacts::of("lose-place");
  return step.action == Action::subtract ? RingFacts::of("give-up-place")
                                         : RingFacts::of("take-place", step.after);
}

}  // namespace

std::optional<Reading> read_ring_value(Label variable, std::uint64_t value) {
  const std::string_view name = variable.name;
  if (name == "count")
    return Reading{std::format("count at {}", variable.index), std::to_string(value)};
  if (name != "head") return {};
  const char* flag = (value & head_word::busy) != 0    ? " BUSY"
                     : (value & head_word::dirty) != 0 ? " DIRTY"
                                                       : "";
  return Reading{"head", std::format("{}{}", number(head_word::offset(value)), flag)};
}

std::optional<Fact> describe_ring_step(const Access& step) {
  const std::uint64_t index = step.label.index;
  if (step.is("count")) return about_count(step);
  if (step.is("head")) return about_head(step);
  if (step.is("readers") && step.is_atomic()) return about_places(step);
  if (step.is("tail"))
    return step.action == Action::load ? RingFacts::of("read-tail", step.before)
                                       : RingFacts::of("publish", step.before, step.after);
  if (step.is("record"))
    return step.action == Action::read ? RingFacts::of("read-record", index)
                                       : RingFacts::of("copy-record", step.operand, index);
  if (step.is("contents")) return RingFacts::of("copy-contents", step.operand, index);
  if (step.is("busy")) return RingFacts::of("not-busy");
  if (step.is("wake") && step.action == Action::sleep) return RingFacts::of("message");
  return {};
}

}  // namespace ringside::core
