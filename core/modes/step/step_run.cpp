#include "modes/step/step_run.hpp"

#include <algorithm>
#include <ranges>

#include "engine/search/search.hpp"
#include "modes/step/memory_story.hpp"
#include "modes/step/story.hpp"

namespace ringside::core {

constexpr std::size_t most_events = 200;
// In steps. An arrow from further back would begin far outside the timeline.
constexpr std::size_t farthest_unlock = 100;

StepRun::StepRun(const Scenario& scenario, std::optional<Fit> fitted)
    : play_(std::make_unique<Play>(scenario)),
      fit_(fitted ? std::move(*fitted) : fit_saved_schedule(*play_)),
      random_(static_cast<std::uint32_t>(scenario.value("seed"))) {
  follow(fit_.schedule);
}

void StepRun::restart() {
  execution_.reset();
  last_picture_.reset();
  position_ = 0;
  const auto note_order = [this](const engine::Access& access) {
    const auto is_alike = [&](const engine::Access& known) {
      return known.where.line() == access.where.line() &&
             known.where.file_name() == access.where.file_name();
    };
    if (access.has_order() && std::ranges::none_of(ordered_accesses_, is_alike))
      ordered_accesses_.push_back(access);
  };
  const auto make = [this] {
    auto stage = std::make_unique<Stage>(*play_, play_->scenario.rules);
    stage->before_close = [this, &world = stage->world()] {
      last_picture_ = world.picture(viewport_);
    };
    return stage;
  };
  execution_ = std::make_unique<engine::Execution>(make, engine::Instruments{note_order});
}

bool StepRun::is_at_limit() const {
  return position_ >= engine::longest_run && !execution_->is_over();
}

bool StepRun::can_step(Choice thread) const {
  return !is_at_limit() && thread < execution_->thread_count() && execution_->can_step(thread);
}

void StepRun::step(const engine::Move& move) {
  if (is_at_limit() || !execution_->allows(move)) return;
  choose_branch(move);
  execution_->advance(move);
  if (position_ == steps().size()) branches_[branch_].push_back(record_of(move));
  ++position_;
}

StepRecord StepRun::record_of(const engine::Move& move) const {
  const engine::Execution::Taken& taken = execution_->taken();
  const engine::Graph& graph = execution_->memory().graph();
  StepRecord record{move.thread, move.departure, taken.step, std::string(taken.activity),
                    taken.operation};
  record.past = graph.at(move.thread, graph.time_of(move.thread)).past;
  for (record.time = graph.time_of(move.thread) + 1;
       graph.at(move.thread, record.time - 1).step == position_;) {
    const engine::Event& event = graph.at(move.thread, --record.time);
    if (event.kind != engine::Event::Kind::read) continue;
    const engine::Event& store = graph[event.store];
    if (store.time > 0 && store.thread != move.thread)
      record.sources.push_back(
          {store.step, engine::acquires(event.order) && !store.released.is_empty()});
  }
  const engine::Access& access = taken.step.access;
  for (std::size_t i = position_;
       access.takes_lock() && i-- > position_ - std::min(position_, farthest_unlock);) {
    const StepRecord& earlier = steps()[i];
    const engine::Access& other = earlier.step.access;
    if (!other.frees_lock() || engine::digest(other.label) != engine::digest(access.label) ||
        (other.action == engine::Action::unlock_shared && access.action != engine::Action::lock)) {
      continue;
    }
    if (earlier.thread != move.thread) record.sources.push_back({i, true});
    if (other.action == engine::Action::unlock) break;
  }
  return record;
}

/// Moves to a branch that goes on from here with this move, making one if need be.
void StepRun::choose_branch(const engine::Move& move) {
  if (position_ < steps().size() && steps()[position_].move() == move) return;
  const auto so_far = std::span(steps()).first(position_);
  const auto known = std::ranges::find_if(branches_, [&](const auto& other) {
    return other.size() > position_ && other[position_].move() == move &&
           std::ranges::equal(so_far, std::span(other).first(position_), {}, &StepRecord::move,
                              &StepRecord::move);
  });
  if (known != branches_.end()) {
    branch_ = static_cast<std::size_t>(known - branches_.begin());
  } else if (position_ < steps().size()) {
    std::vector<StepRecord> fork(so_far.begin(), so_far.end());
    branch_ = branches_.size();
    branches_.push_back(std::move(fork));
  }
}

void StepRun::finish_operation(Choice thread) {
  if (!can_step(thread)) return;
  const std::uint64_t finished = execution_->operations_of(thread);
  while (can_step(thread) && execution_->operations_of(thread) == finished) step(thread);
}

void StepRun::step_at_random() {
  std::vector<Choice> able;
  for (Choice thread = 0; thread < execution_->thread_count(); ++thread) {
    if (can_step(thread)) able.push_back(thread);
  }
  if (!able.empty()) step(able[random_() % able.size()]);
}

void StepRun::step_on() {
  if (position_ < steps().size()) return step(steps()[position_].move());
  const std::size_t count = execution_->thread_count();
  const Choice last = steps().empty() ? 0 : steps().back().thread;
  for (std::size_t i = 0; i < count; ++i) {
    if (can_step((last + i) % count)) return step((last + i) % count);
  }
}

void StepRun::go_to(std::size_t position) {
  position = std::min(position, steps().size());
  if (position < position_) restart();
  for (; position_ < position; ++position_) execution_->advance(steps()[position_].move());
}

void StepRun::switch_to(std::size_t branch) {
  restart();
  branch_ = std::min(branch, branches_.size() - 1);
  go_to(steps().size());
}

void StepRun::follow(const engine::Schedule& schedule) {
  restart();
  for (const engine::Move& move : schedule) step(execution_->allows(move) ? move : move.thread);
}

std::size_t StepRun::steps_in_all() const {
  return std::ranges::fold_left(branches_ | std::views::transform(std::ranges::size),
                                std::size_t{0}, std::plus());
}

std::size_t StepRun::steps_shared_by(std::size_t branch) const {
  std::size_t shared = 0;
  for (const auto& earlier : std::span(branches_).first(branch)) {
    const auto fork =
        std::ranges::mismatch(earlier, branches_[branch], {}, &StepRecord::move, &StepRecord::move);
    shared = std::max(shared, static_cast<std::size_t>(fork.in1 - earlier.begin()));
  }
  return shared;
}

Frame StepRun::frame(const Viewport& viewport) {
  if (std::exchange(viewport_, viewport) != viewport && last_picture_) {
    const std::size_t end = position_;
    restart();
    go_to(end);
  }
  const engine::Alone alone;
  Frame frame;
  frame.picture = last_picture_ ? last_picture_ : stage().world().picture(viewport);
  frame.counters = stage().world().counters();
  frame.violation = verdict();
  frame.finished = execution_->is_over();
  const Narrator narrator = stage().narrator();
  const auto reports = execution_->reports();
  frame.memory = memory_view(*execution_, narrator, position_);
  auto ways = ways_on(*execution_, narrator);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    ThreadView view = narrator.thread(reports[i], stage().threads()[i].actor->activity());
    view.can_step = can_step(i);
    if (!is_at_limit()) view.ways = std::move(ways[i]);
    if (view.state == engine::ThreadReport::State::asleep && view.can_step)
      narrator.set_status(view, GeneralFacts::of("next-time-out"));
    if (view.state == engine::ThreadReport::State::resting)
      narrator.set_status(view, GeneralFacts::of("stopped"));
    frame.threads.push_back(std::move(view));
  }
  const auto& notes = execution_->notes();
  for (const engine::Note& note : std::span(notes).last(std::min(notes.size(), most_events)))
    frame.events.push_back(narrator.event(note));
  if (position_ > 0) frame.last_step = describe(steps()[position_ - 1]);
  return frame;
}

StepView StepRun::describe(const StepRecord& record) const {
  StepView view = stage().narrator().step(record.step);
  if (play_->scenario.rules.orders.contains(engine::Site::of(view.where)))
    view.sentence += std::format(" (changed to {})", engine::name_of(record.step.access.order));
  view.is_stale = record.departure.is_stale();
  if (view.is_stale) {
    view.sentence += record.step.access.action == engine::Action::store
                         ? " (stale: it goes before a store that was made already)"
                         : " (stale: there is a newer store)";
  }
  return view;
}

Scenario StepRun::saved(std::optional<std::size_t> count) const {
  Scenario scenario = play_->scenario;
  scenario.schedule.clear();
  scenario.schedule_format = run_format;
  engine::Schedule schedule;
  for (const StepRecord& record : std::span(steps()).first(count.value_or(position_))) {
    scenario.schedule.push_back(
        {play_->cast[record.step.thread].name, step_name(record.step.access), record.departure});
    schedule.push_back(record.move());
  }
  scenario.story = story_of(*play_, schedule);
  return scenario;
}

}  // namespace ringside::core
