#include "scenario/sentences.hpp"

#include <format>

#include "scenario/joined.hpp"

namespace ringside::scenario {

using engine::Access;
using engine::Action;
using State = engine::ThreadReport::State;

namespace {

constexpr std::size_t most_waits_told = 4;

std::string lock_name(std::string_view name, bool shared) {
  if (name != "read-write lock") return std::format("the {}", name);
  return shared ? "the read lock" : "the write lock";
}

std::string lock_name(const Access& access) {
  return lock_name(access.label.name,
                   access.action == Action::lock_shared || access.action == Action::unlock_shared);
}

std::string in_general_words(const Access& access) {
  const char* name = access.label.name;
  if (access.takes_lock()) return "takes " + lock_name(access);
  if (access.frees_lock()) return "lets go of " + lock_name(access);
  if (access.is("waiters")) {
    if (access.action == Action::set_bits) return "joins the waiters";
    if (access.action != Action::load) return "wakes the waiters";
    return std::format("looks for waiters, and finds {}", access.before % 2 == 0 ? "none" : "some");
  }
  if (access.is("dawdle")) return "takes its time";
  if (access.action == Action::load) return std::format("reads {}: {}", name, access.before);
  if (access.failed) {
    return std::format("fails to change {}: it expected {} and finds {}", name, access.expected,
                       access.before);
  }
  return std::format("changes {} from {} to {}", name, access.before, access.after);
}

}  // namespace

bool is_in(const Access& access, std::string_view function) {
  const std::string_view signature = access.where.function_name();
  for (auto at = signature.find(function); at != std::string_view::npos;
       at = signature.find(function, at + 1)) {
    const auto after = signature.substr(at + function.size());
    if (at > 0 && signature[at - 1] == ':' && after.starts_with('(')) return true;
  }
  return false;
}

std::string predicate_of(const Structure& structure, const Access& access) {
  const std::string own = structure.describe(access);
  if (access.is_wait()) {
    return access.failed ? std::format("gives up waiting {}: the time is up", own)
                         : std::format("is done waiting {}", own);
  }
  return own.empty() ? in_general_words(access) : own;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  if (count == 1) return std::format("1 {}", noun);
  if (noun.ends_with('y')) return std::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return std::format("{} {}s", count, noun);
}

StepView Narrator::step(const engine::Step& step) const {
  return {step.thread,
          std::format("{} {}", cast[step.thread].name, predicate_of(structure, step.access)),
          step.access.label, step.access.where};
}

ThreadView Narrator::thread(const engine::ThreadReport& report, std::string_view activity) const {
  ThreadView view;
  static_cast<Identity&>(view) = cast[report.id];
  view.state = report.state;
  view.operations = report.operations;
  for (const auto& lock : report.held)
    view.locks.push_back(lock_name(lock.label->name, lock.shared));
  if (report.state == State::done || !report.next) {
    view.status = report.state == State::done ? "has finished" : "between operations";
    return view;
  }
  view.activity = activity;
  view.where = report.next->where;
  if (report.blocked()) view.awaited = report.next->label;
  view.status =
      report.blocked() ? waiting(report) : "next: " + predicate_of(structure, *report.next);
  return view;
}

std::string Narrator::waiting(const engine::ThreadReport& report) const {
  const Access access = report.next.value_or(Access{});
  if (access.takes_lock()) {
    return std::format("waits for {}, held by {}", lock_name(access),
                       cast.names(report.lock_holders));
  }
  const std::string holders = cast.names(world.blame(access));
  return std::format("{} {}{}", report.state == State::asleep ? "sleeps, waiting" : "waits",
                     structure.describe(access), holders.empty() ? "" : ", held by " + holders);
}

engine::Violation Narrator::deadlock(const std::vector<engine::ThreadReport>& reports) const {
  engine::Violation violation{"deadlock", ""};
  std::vector<std::string> waits;
  for (const auto& report : reports) {
    if (report.state != State::waiting || !report.next) continue;
    if (waits.empty()) {
      violation.thread = report.id;
      violation.where = report.next->where;
    }
    if (!violation.place || report.next->is_wait()) violation.place = report.next->label;
    waits.push_back(std::format("{} {}", cast[report.id].name, waiting(report)));
  }
  if (waits.size() > most_waits_told) {
    const std::size_t others = waits.size() - most_waits_told;
    waits.resize(most_waits_told);
    waits.push_back(std::format("and {} more", others));
  }
  violation.message = std::format("these waits can never end: {}", joined(waits, "; "));
  return violation;
}

}  // namespace ringside::scenario
