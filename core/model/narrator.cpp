#include "model/narrator.hpp"

#include <format>

#include "model/wording.hpp"

namespace ringside::core {

using engine::Access;
using engine::Action;
using State = engine::ThreadReport::State;

namespace {

constexpr std::size_t most_waits_told = 4;

Fact lock_named(std::string_view name, bool shared) {
  if (name != "read-write lock") return GeneralFacts::of("lock", name);
  return shared ? GeneralFacts::of("read-lock") : GeneralFacts::of("write-lock");
}

Fact lock_in(const Access& access) {
  return lock_named(access.label.name,
                    access.action == Action::lock_shared || access.action == Action::unlock_shared);
}

Fact in_general(const Access& access) {
  using Is = GeneralFacts;
  const std::string_view name = access.label.name;
  if (access.takes_lock()) return Is::of("take", lock_in(access));
  if (access.frees_lock()) return Is::of("let-go", lock_in(access));
  if (access.is("waiters")) {
    if (access.action == Action::set_bits) return Is::of("join-waiters");
    if (access.action != Action::load) return Is::of("wake-waiters");
    return Is::of("look-for-waiters", access.before % 2);
  }
  if (access.is("dawdle")) return Is::of("dawdle");
  if (access.action == Action::load) return Is::of("load", name, access.before);
  if (access.failed) return Is::of("fail-to-update", name, access.expected, access.before);
  return Is::of("update", name, access.before, access.after);
}

}  // namespace

Fact fact_of(const Structure& structure, const Access& access) {
  if (access.failed_spuriously()) return GeneralFacts::of("fail-spuriously", access.label.name);
  const std::optional<Fact> own = structure.describe(access);
  if (!access.is_wait()) return own ? *own : in_general(access);
  return access.failed ? GeneralFacts::of("time-out", own.value_or(Fact{}))
                       : GeneralFacts::of("end-wait", own.value_or(Fact{}));
}

Reading Narrator::reading(Label variable, std::uint64_t value) const {
  if (const auto own = structure.read == nullptr ? std::nullopt : structure.read(variable, value))
    return *own;
  const bool is_waiters = std::string_view(variable.name) == "waiters";
  return {variable.name, is_waiters ? (value % 2 == 0 ? "none" : "some") : std::to_string(value)};
}

StepView Narrator::step(const engine::Step& step) const {
  const Fact fact = fact_of(structure, step.access);
  return {step.thread, fact,
          std::format("{} {}", cast[step.thread].name, in_words(structure.phrases, fact)),
          step.access.label, step.access.where};
}

EventView Narrator::event(engine::Note note) const {
  const Tone tone = item_with(structure.phrases, &Phrase::name, note.result.name)->tone;
  std::string text = in_words(structure.phrases, note.result);
  return {cast[note.thread], std::move(note.result), tone, std::move(text)};
}

void Narrator::set_status(ThreadView& view, Fact standing) const {
  view.status = in_words(structure.phrases, standing);
  view.standing = std::move(standing);
}

ThreadView Narrator::thread(const engine::ThreadReport& report, std::string_view activity) const {
  ThreadView view;
  static_cast<Identity&>(view) = cast[report.id];
  view.state = report.state;
  view.operations = report.operations;
  for (const auto& [lock, label, shared] : report.held) {
    view.locks.push_back(
        {label->name, shared, in_words(general_phrases, lock_named(label->name, shared))});
  }
  if (report.state == State::done || !report.next) {
    set_status(view, report.state == State::done ? GeneralFacts::of("finished")
                                                 : GeneralFacts::of("resting"));
    return view;
  }
  view.activity = activity;
  view.where = report.next->where;
  if (report.blocked()) view.awaited = report.next->label;
  set_status(view, report.blocked() ? waiting(report)
                                    : GeneralFacts::of("next", fact_of(structure, *report.next)));
  return view;
}

Fact Narrator::waiting(const engine::ThreadReport& report) const {
  const Access access = report.next.value_or(Access{});
  if (access.takes_lock())
    return GeneralFacts::of("locked-out", cast.names(report.lock_holders), lock_in(access));
  const std::string holders = cast.names(world.blame(access));
  const bool sleeps = report.state == State::asleep;
  const Fact awaited = structure.describe(access).value_or(Fact{});
  return holders.empty() ? GeneralFacts::of("waiting", sleeps, awaited)
                         : GeneralFacts::of("held-up", sleeps, holders, awaited);
}

engine::Violation Narrator::deadlock(const std::vector<engine::ThreadReport>& reports) const {
  engine::Violation violation{engine::deadlock_kind, ""};
  std::vector<std::string> waits;
  for (const auto& report : reports) {
    if (report.state != State::waiting || !report.next) continue;
    if (waits.empty()) {
      violation.thread = report.id;
      violation.where = report.next->where;
    }
    if (!violation.place || report.next->is_wait()) violation.place = report.next->label;
    waits.push_back(
        std::format("{} {}", cast[report.id].name, in_words(structure.phrases, waiting(report))));
  }
  if (waits.size() > most_waits_told) {
    const std::size_t others = waits.size() - most_waits_told;
    waits.resize(most_waits_told);
    waits.push_back(std::format("and {} more", others));
  }
  violation.message = std::format("these waits can never end: {}", joined(waits, "; "));
  return violation;
}

}  // namespace ringside::core
