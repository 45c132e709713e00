#include <array>
#include <format>

#include "structures/window/window_picture.hpp"
#include "structures/window/window_terms.hpp"

namespace ringside::core {

using engine::Access;
using engine::Action;

namespace {

EntryState state_in(std::uint64_t word) {
  if (entry_word::is_locked(word)) return EntryState::locked;
  return word == 0 ? EntryState::null : EntryState::use;
}

Fact about_lost_race(const Access& step) {
  const std::uint64_t slot = step.label.index;
  const std::uint64_t count = entry_word::count(step.before);
  if (step.is_for(WindowPurpose::take)) return WindowFacts::of("fail-to-take", slot, count);
  if (step.is_for(WindowPurpose::count)) return WindowFacts::of("leave-count", slot, count);
  return WindowFacts::of("lose-entry", slot, state_in(step.before), count);
}

Fact about_entry(const Access& step) {
  const std::uint64_t slot = step.label.index;
  const std::uint64_t before = entry_word::count(step.before);
  const std::uint64_t after = entry_word::count(step.after);
  const EntryState from = state_in(step.before);
  const EntryState to = state_in(step.after);
  if (step.action == Action::load) return WindowFacts::of("look", slot, from, before);
  if (step.failed) return about_lost_race(step);
  if (entry_word::is_locked(step.before) != entry_word::is_locked(step.after))
    return before == after ? WindowFacts::of("turn-entry", slot, from, to)
                           : WindowFacts::of("turn-and-count", slot, from, to, before, after);
  if (before == after) return WindowFacts::of("store-again", slot, to);
  if (step.is_for(WindowPurpose::pin)) return WindowFacts::of("pin", slot, before, after);
  if (step.is_for(WindowPurpose::unpin)) return WindowFacts::of("unpin", slot, before, after);
  return after > before ? WindowFacts::of("count-window", slot, before, after)
                        : WindowFacts::of("uncount-window", slot, before, after);
}

Fact about_chain(const Access& step) {
  const std::uint64_t slot = step.label.index;
  const bool looks = step.action == Action::load;
  if (step.is_for(WindowPurpose::clean) || step.is_for(WindowPurpose::unpin))
    return looks ? WindowFacts::of("free-values", slot) : WindowFacts::of("clear-chain", slot);
  if (step.is_for(WindowPurpose::end)) return WindowFacts::of("look-for-values", slot);
  if (step.is_for(WindowPurpose::newest)) return WindowFacts::of("take-newest", slot);
  if (looks && step.before == 0) return WindowFacts::of("find-no-value", slot);
  if (looks) return WindowFacts::of("ask-to-overwrite", slot);
  return step.failed ? WindowFacts::of("lose-append", slot) : WindowFacts::of("append", slot);
}

}  // namespace

std::optional<Reading> read_window_value(Label variable, std::uint64_t value) {
  const std::string_view name = variable.name;
  const std::string numbered =
      std::format("{} {}", name == "entry" ? "slot" : name, variable.index);
  if (name == "chain") return Reading{numbered, value == 0 ? "none" : "a value"};
  if (name == "flag" || name == "allowed") return Reading{numbered, std::to_string(value)};
  if (name != "entry") return {};
  constexpr std::array states{"NULL", "USE", "LOCKED"};
  const char* state = states.at(std::to_underlying(state_in(value)));
  return Reading{numbered,
                 value == 0 ? state : std::format("{} {}", state, entry_word::count(value))};
}

std::optional<Fact> describe_window_step(const Access& step) {
  const auto [name, id] = step.label;
  if (step.is("entry")) return about_entry(step);
  if (step.is("chain")) return about_chain(step);
  const bool looks = step.action == Action::load;
  if (step.is("flag"))
    return looks ? WindowFacts::of("check-flag", id, step.before)
                 : WindowFacts::of("raise-flag", id);
  if (step.is("allowed"))
    return looks ? WindowFacts::of("ask-if-allowed", id, step.before)
                 : WindowFacts::of("allow", id);
  if (step.is("value")) return WindowFacts::of("use-value", id);
  if (step.is("readers") && step.is_wait()) return WindowFacts::of("readers", id);
  if (step.is("unlocked")) return WindowFacts::of("unlocked", id);
  if (step.is("turn")) return WindowFacts::of("turn", id);
  if (!(step.is("start") || step.is("last_start")) || looks || step.failed) return {};
  return step.before == step.after ? WindowFacts::of("confirm", name, step.after)
                                   : WindowFacts::of("move", name, step.before, step.after);
}

}  // namespace ringside::core
