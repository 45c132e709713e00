#include "modes/explore/stage.hpp"

#include <filesystem>
#include <format>
#include <set>

#include "model/bad_input.hpp"

namespace ringside::core {

namespace {

// Two of a kind can race with each other. A third adds much time and seldom anything new.
constexpr int most_threads_for_a_role = 2;

Cast cast_of(const Scenario& scenario) {
  Cast cast;
  for (const ThreadGroup& group : scenario.threads) cast.add(group.name, "", false);
  return cast;
}

/// A file may not have two that differ in letter case alone. `taken` has them in lower case.
std::string fresh_name(const ThreadGroup& group, std::set<std::string>& taken) {
  std::string name = group.count > 1 ? group.name + " 1" : group.name;
  for (int n = 2; !taken.insert(normalised(name)).second; ++n) {
    name = std::format("{} {}", group.name, n);
  }
  return name;
}

}  // namespace

Scenario with_scripts(const Scenario& scenario) {
  Scenario bounded = scenario;
  bounded.threads.clear();
  std::set<std::string> names;
  for (const ThreadGroup& group : scenario.threads) {
    if (group.is_scripted()) names.insert(normalised(group.name));
  }
  std::map<std::string, int> made;
  for (const ThreadGroup& group : scenario.threads) {
    if (group.is_scripted()) {
      bounded.threads.push_back(group);
      continue;
    }
    const Role& role = *scenario.structure->role(group.role);
    for (std::int64_t i = 0; i < group.count && made[group.role] < most_threads_for_a_role &&
                             names.size() < limits::script_threads;
         ++i) {
      const ScriptLine sample{role.sample(scenario, made[group.role]++), {}};
      bounded.threads.push_back({.name = fresh_name(group, names),
                                 .script = parse_script(scenario.structure->operations, {sample})});
    }
  }
  bounded.forget_thread_counts();
  return bounded;
}

Play::Play(const Scenario& given)
    : scenario(with_scripts(given)), was_bounded(given.has_roles()), cast(cast_of(scenario)) {}

engine::SubjectMaker Play::maker(engine::Rules rules) const {
  return [this, kept = std::move(rules)] { return std::make_unique<Stage>(*this, kept); };
}

Stage::Stage(const Play& play, engine::Rules rules)
    : play_(play),
      rules_(std::move(rules)),
      world_(play.scenario.structure->make_world(play.scenario)) {
  if (!play.scenario.setup.empty()) {
    setup_ = &world_->add_player({.id = engine::setup_thread, .script = &play.scenario.setup});
  }
  for (std::size_t i = 0; i < play.scenario.threads.size(); ++i) {
    const ThreadId id = play.cast.members()[i].id;
    threads_.push_back(
        {id, &world_->add_player({.id = id, .script = &play.scenario.threads[i].script})});
  }
}

Verdict Stage::check_end() {
  if (Verdict verdict = world_->check_at_rest(World::Depth::whole)) return verdict;
  if (before_close) before_close();
  return world_->close();
}

engine::Violation Stage::deadlock(const std::vector<engine::ThreadReport>& reports) {
  return narrator().deadlock(reports);
}

engine::Violation Stage::data_race(const engine::Race& race) {
  const auto told = [this](const engine::Race::Side& side) {
    return std::format("{} {} the {} ({}:{})", play_.cast.members()[side.thread].name,
                       side.writes ? "writes" : "reads", side.label.name,
                       std::filesystem::path(side.where.file_name()).filename().string(),
                       side.where.line());
  };
  return {engine::data_race_kind,
          std::format("{} and {}, and no release and acquire orders the two", told(race.earlier),
                      told(race.later)),
          race.later.label,
          threads_[race.later.thread].id,
          race.later.where,
          true};
}

}  // namespace ringside::core
