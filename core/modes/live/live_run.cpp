#include "modes/live/live_run.hpp"

#include <algorithm>
#include <ringside/sync/backoff.hpp>
#include <thread>

namespace ringside::core {

using namespace std::chrono_literals;
using engine::Orders;
using engine::ThreadReport;
using State = ThreadReport::State;

constexpr std::size_t most_events_in_a_frame = 24;

LiveRun::LiveRun(Scenario scenario, Pace pace, engine::Priority priority)
    : scenario_(std::move(scenario)), pace_(pace), crew_(std::make_unique<engine::Crew>(priority)) {
  try {
    Halt halt(*crew_);
    world_ = scenario_.structure->make_world(scenario_);
    if (scenario_.setup.empty()) {
      start_threads(halt);
    } else {
      // On a thread of its own, as a flaw can make even the setup wait for ever.
      const Script& script = scripts_.emplace_back(scenario_.setup);
      hire(halt, {.id = engine::setup_thread, .script = &script}, {});
    }
  } catch (...) {
    tear_down();
    throw;
  }
}

LiveRun::~LiveRun() { tear_down(); }

void LiveRun::tear_down() {
  crew_.reset();
  const engine::Alone alone;
  world_.reset();
}

Player& LiveRun::hire(Halt& halt, Part part, std::chrono::milliseconds delay) {
  Player& player = world_->add_player(part);
  players_[part.id] = &player;
  Orders orders;
  if (part.id != engine::setup_thread) {
    orders.paused = pace_.paused;
    orders.step_time = pace_.step_time;
    orders.rest_steps = part.role == nullptr ? 2 : part.role->rest_steps;
    orders.delay = delay;
  }
  halt.hire(part.id, player, orders);
  return player;
}

Player& LiveRun::hire_role(Halt& halt, const ThreadGroup& group) {
  const Role* role = scenario_.structure->role(group.role);
  const bool numbered =
      group.count > 1 || (group.name == group.role && !role->count_parameter.empty());
  return hire(halt, {.id = cast_.add(group.name, group.role, numbered).id, .role = role},
              group.delay);
}

void LiveRun::start_threads(Halt& halt) {
  started_ = true;
  for (const ThreadGroup& group : scenario_.threads) {
    if (group.is_scripted()) {
      const Script& script = scripts_.emplace_back(group.script);
      hire(halt, {.id = cast_.add(group.name, "", false).id, .script = &script}, group.delay);
    } else {
      for (std::int64_t i = 0; i < group.count; ++i) hire_role(halt, group).prepare();
    }
  }
}

void LiveRun::set_pace(Pace pace) {
  count_time();
  if (pace.paused && !pace_.paused) paused_at_ = Clock::now();
  pace_ = pace;
  end_gathering();
  if (!started_) return;
  crew_->order_all([pace](Orders& orders) {
    orders.paused = pace.paused;
    orders.step_time = pace.step_time;
    orders.may_step = false;
  });
}

void LiveRun::step(ThreadId wanted) {
  const Halt halt(*crew_);
  std::vector<ThreadId> able;
  for (const ThreadReport& report : halt.reports()) {
    const bool chosen =
        wanted == ThreadId{} ? !crew_->find(report.id)->orders().frozen : report.id == wanted;
    if (chosen && !report.blocked() && report.state != State::done) able.push_back(report.id);
  }
  if (able.empty()) return;
  const auto next = std::ranges::upper_bound(able, last_stepped_);
  last_stepped_ = next == able.end() ? able.front() : *next;
  order(last_stepped_, [](Orders& orders) { orders.may_step = true; });
}

void LiveRun::order(ThreadId id, const std::function<void(Orders&)>& change) {
  if (engine::Worker* worker = crew_->find(id)) worker->order(change);
}

void LiveRun::set_frozen(ThreadId id, bool frozen) {
  end_gathering();
  order(id, [frozen](Orders& orders) {
    orders.frozen = frozen;
    orders.freeze_at.reset();
    orders.slowed = orders.slowed && frozen;
  });
  if (!frozen)
    std::erase_if(trouble_victims_, [id](const auto& pair) { return pair.second == id; });
}

void LiveRun::set_delay(ThreadId id, std::chrono::milliseconds delay) {
  order(id, [delay](Orders& orders) { orders.delay = delay; });
}

void LiveRun::dismiss(ThreadId id) {
  set_frozen(id, false);
  order(id, [](Orders& orders) { orders.leave = true; });
}

void LiveRun::dismiss_scripts() {
  for (const auto& [id, player] : players_) {
    if (player->part().script != nullptr && id != engine::setup_thread) dismiss(id);
  }
}

std::vector<ThreadId> LiveRun::staying(std::string_view role) const {
  std::vector<ThreadId> ids;
  for (const auto& worker : crew_->workers()) {
    const Role* played = players_.at(worker->id())->part().role;
    if (played != nullptr && played->name == role && !worker->orders().leave)
      ids.push_back(worker->id());
  }
  return ids;
}

void LiveRun::retune(Scenario scenario) {
  Halt halt(*crew_);
  scenario_ = std::move(scenario);
  Script errand = parse_script(scenario_.structure->operations, {{world_->retune(scenario_), {}}});
  if (!errand.empty()) errands_.push_back(std::move(errand));
  if (!started_) return;
  for (const Role& role : scenario_.structure->roles) {
    std::vector<ThreadId> present = staying(role.name);
    const auto wanted = static_cast<std::size_t>(scenario_.count_of(role.name));
    for (; present.size() > wanted; present.pop_back()) dismiss(present.back());
    const auto group = std::ranges::find(scenario_.threads.rbegin(), scenario_.threads.rend(),
                                         role.name, &ThreadGroup::role);
    for (std::size_t i = present.size(); i < wanted; ++i) hire_role(halt, *group);
  }
}

void LiveRun::toggle_trouble(std::size_t index) {
  const Trouble& trouble = scenario_.structure->troubles.at(index);
  if (const auto victim = trouble_victims_.find(index); victim != trouble_victims_.end())
    return set_frozen(victim->second, false);
  end_gathering();
  std::vector<ThreadId> candidates = staying(trouble.role);
  std::erase_if(candidates, [this](ThreadId id) {
    const Orders orders = crew_->find(id)->orders();
    return orders.frozen || orders.freeze_at;
  });
  if (candidates.empty()) return;
  order(candidates.back(), [&trouble](Orders& orders) {
    orders.hurry += trouble.hurry;
    orders.freeze_at = trouble.freeze_at;
    orders.slowed = orders.slowed || trouble.slows;
  });
  if (trouble.freeze_at || trouble.slows) trouble_victims_[index] = candidates.back();
}

bool LiveRun::tick() {
  gather_when_due();
  count_time();
  Halt halt(*crew_);
  look(halt);
  return !finished_ && !crew_->violation();
}

Frame LiveRun::frame(const Viewport& viewport) {
  gather_when_due();
  count_time();
  Halt halt(*crew_);
  Frame frame = describe(look(halt));
  frame.picture = world_->picture(viewport);
  frame.gauges = world_->gauges();
  return frame;
}

bool LiveRun::is_still() const {
  return (started_ || crew_->violation()) && errands_.empty() &&
         std::ranges::all_of(crew_->workers(), &engine::Worker::is_still);
}

Frame LiveRun::finish(const std::function<bool()>& lets_scripts_finish) {
  closing_ = true;
  set_pace({});
  const auto run_while = [&](const auto& condition) {
    for (Backoff backoff; tick() && condition(); backoff.pause()) {
      if (!lets_scripts_finish()) dismiss_scripts();
    }
  };
  const auto run_out = [&](const Role* role) {
    run_while([&] {
      return std::ranges::any_of(crew_->workers(), [&](const auto& worker) {
        return players_.at(worker->id())->part().role == role && !worker->is_done();
      });
    });
  };
  run_while([this] { return !started_; });
  if (!lets_scripts_finish()) dismiss_scripts();
  for (const Role& role : scenario_.structure->roles) {
    for (const ThreadId id : staying(role.name)) dismiss(id);
    run_out(&role);
    // The first role is the source of work. The others stay, to take up what the scripts make.
    source_is_gone_ = true;
    run_out(nullptr);
  }
  run_while([] { return true; });

  Halt halt(*crew_);
  Frame frame = describe(halt.reports());
  if (!frame.violation) {
    const engine::Alone alone;
    frame.violation = world_->close();
    if (alone.violation()) frame.violation = alone.violation();
    frame.counters = world_->counters();
  }
  return frame;
}

/// What is done at every stop of the world.
LiveRun::Reports LiveRun::look(Halt& halt) {
  collect_events();
  Reports reports = halt.reports();
  if (crew_->violation()) return reports;
  bool changed = false;
  for (const ThreadReport& report : reports) {
    if (report.state == State::done) changed = retire(halt, report) || changed;
  }
  if (started_ && errand_runner_ == ThreadId{} && !errands_.empty()) {
    // One at a time, so that they take effect in the order in which they were asked for.
    errand_runner_ = cast_.add("helper", "", false).id;
    errand_ = std::move(errands_.front());
    errands_.pop_front();
    hire(halt, {.id = errand_runner_, .script = &errand_}, {});
    order(errand_runner_, [](Orders& orders) { orders.hurry = UINT64_MAX; });
    changed = true;
  }
  if (changed) reports = halt.reports();
  if (const Verdict verdict = examine(reports)) crew_->stop_for(*verdict);
  return reports;
}

/// Scripted threads stay on the list when they end. Returns whether this one has gone.
bool LiveRun::retire(Halt& halt, const ThreadReport& report) {
  const bool is_setup = report.id == engine::setup_thread;
  const bool is_errand = report.id == errand_runner_;
  if (!is_setup && !is_errand && (closing_ || players_.at(report.id)->part().role == nullptr))
    return false;
  halt.forget(report.id);
  players_.erase(report.id);
  cast_.remove(report.id);
  if (is_errand) errand_runner_ = {};
  is_setup ? start_threads(halt) : world_->remove_player(report.id);
  return true;
}

Verdict LiveRun::examine(const Reports& reports) {
  if (Verdict verdict = world_->check_always()) return verdict;
  bool role_could_go_on = false;
  bool anyone_waits = false;
  std::optional<ThreadId> sleeping_script;
  for (const ThreadReport& report : reports) {
    const bool is_script = players_.at(report.id)->part().role == nullptr;
    // A role holds nothing between its operations, but a script may.
    if (report.state == State::ready || (report.state == State::resting && is_script)) return {};
    role_could_go_on |= report.state == State::resting;
    anyone_waits |= report.state == State::waiting;
    if (report.state == State::asleep && is_script) sleeping_script = report.id;
  }
  end_gathering();
  if (sleeping_script) {
    if (!role_could_go_on || source_is_gone_)
      order(*sleeping_script, [](Orders& orders) { orders.time_out = true; });
    return {};
  }
  if (anyone_waits) return narrator().deadlock(reports);
  const bool was_finished = finished_;
  finished_ =
      (closing_ || scenario_.has_scripts()) &&
      std::ranges::all_of(reports, [](const auto& each) { return each.state == State::done; });
  return world_->check_at_rest(finished_ && !was_finished ? World::Depth::whole
                                                          : World::Depth::quick);
}

/// Now and then all threads are asked to finish their operations, so that what must hold at rest
/// can be checked, and a wait that will never end shows.
void LiveRun::gather_when_due() {
  const auto now = Clock::now();
  if (gathering_since_) {
    if (now - *gathering_since_ > 100ms + 40 * pace_.step_time) end_gathering();
    return;
  }
  if (pace_.paused || now - last_gathered_ < 500ms + 150 * pace_.step_time) return;
  last_gathered_ = now;
  if (std::ranges::any_of(crew_->workers(),
                          [](const auto& each) { return each->orders().frozen; })) {
    return;
  }
  gathering_since_ = now;
  for (const auto& [id, player] : players_) {
    if (player->part().role != nullptr) order(id, [](Orders& orders) { orders.gather = true; });
  }
  // At full speed this is enough, and saves keeping them waiting until the next tick.
  std::this_thread::sleep_for(200us);
}

void LiveRun::end_gathering() {
  last_gathered_ = Clock::now();
  if (!gathering_since_) return;
  gathering_since_.reset();
  crew_->order_all([](Orders& orders) { orders.gather = false; });
}

void LiveRun::count_time() {
  const auto now = Clock::now();
  const std::chrono::duration<double> passed = now - std::exchange(time_counted_, now);
  if (!pace_.paused && !finished_ && !crew_->violation()) seconds_ += passed.count();
}

void LiveRun::collect_events() {
  std::vector<engine::Note> notes;
  for (const auto& worker : crew_->workers()) {
    std::ranges::move(worker->take_notes(), std::back_inserter(notes));
    events_left_out_ += worker->take_unnoted();
  }
  std::ranges::sort(notes, {}, &engine::Note::time);
  for (engine::Note& note : notes) {
    if (events_.size() == most_events_in_a_frame) {
      ++events_left_out_;
    } else {
      events_.push_back(narrator().event(std::move(note)));
    }
  }
}

Frame LiveRun::describe(const Reports& reports) {
  count_time();
  Frame frame;
  frame.seconds = seconds_;
  frame.counters = world_->counters();
  frame.violation = crew_->violation();
  frame.finished = finished_;
  frame.events = std::exchange(events_, {});
  frame.events_left_out = std::exchange(events_left_out_, 0);

  std::optional<engine::Worker::TimedStep> latest;
  for (const ThreadReport& report : reports) {
    engine::Worker& worker = *crew_->find(report.id);
    const Orders orders = worker.orders();
    ThreadView view = narrator().thread(report, players_.at(report.id)->activity());
    view.frozen = orders.frozen;
    view.leaving = orders.leave;
    view.delay = orders.delay;
    view.operations_left = players_.at(report.id)->operations_left();
    frame.threads.push_back(std::move(view));
    const auto& step = worker.last_step();
    if (step && (!latest || step->time > latest->time)) latest = step;
  }
  // At full speed most steps go unseen, so the last one seen may not be the last one taken.
  if (latest && (pace_.step_time.count() > 0 || (pace_.paused && latest->time > paused_at_)))
    frame.last_step = narrator().step(latest->step);
  for (std::size_t i = 0; i < scenario_.structure->troubles.size(); ++i) {
    TroubleState state = TroubleState::off;
    if (const auto found = trouble_victims_.find(i); found != trouble_victims_.end()) {
      engine::Worker* victim = crew_->find(found->second);
      state = victim != nullptr && victim->orders().freeze_at ? TroubleState::pending
                                                              : TroubleState::in_force;
    }
    frame.troubles.push_back(state);
  }
  return frame;
}

}  // namespace ringside::core
