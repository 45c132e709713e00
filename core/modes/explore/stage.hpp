#pragma once

#include <memory>

#include "engine/search/subject.hpp"
#include "model/cast.hpp"
#include "model/narrator.hpp"
#include "model/world.hpp"

namespace ringside::core {

/// The same scenario with a few operations in place of each role, so that every run ends.
[[nodiscard]] Scenario with_scripts(const Scenario& scenario);

/// A scenario that has only scripts, ready to be run on fibers any number of times.
class Play {
 public:
  /// Puts scripts in place of any roles.
  explicit Play(const Scenario& given);

  [[nodiscard]] engine::SubjectMaker maker() const { return maker(scenario.rules); }
  /// Under other rules than the scenario's.
  [[nodiscard]] engine::SubjectMaker maker(engine::Rules rules) const;

  const Scenario scenario;
  const bool was_bounded;  ///< It had roles.
  const Cast cast;
};

/// One run of a play.
class Stage final : public engine::Subject {
 public:
  Stage(const Play& play, engine::Rules rules);

  [[nodiscard]] const engine::Rules& rules() const override { return rules_; }
  engine::Actor* setup() override { return setup_; }
  const std::vector<Thread>& threads() override { return threads_; }
  Verdict check_always() override { return world_->check_always(); }
  Verdict check_end() override;
  [[nodiscard]] bool gave_up_a_check() const override { return world_->gave_up_a_check(); }
  engine::Violation deadlock(const std::vector<engine::ThreadReport>& reports) override;
  engine::Violation data_race(const engine::Race& race) override;

  [[nodiscard]] World& world() const { return *world_; }
  [[nodiscard]] Narrator narrator() const {
    return {*play_.scenario.structure, *world_, play_.cast};
  }

  /// Runs just before the structure is torn down, which is the last chance for a picture.
  std::function<void()> before_close;

 private:
  const Play& play_;
  const engine::Rules rules_;
  std::unique_ptr<World> world_;
  engine::Actor* setup_ = nullptr;
  std::vector<Thread> threads_;
};

}  // namespace ringside::core
