#include "engine/search/execution.hpp"

#include <format>
#include <stdexcept>

#include "engine/events/observer.hpp"
#include "engine/search/fiber.hpp"

namespace ringside::engine {

/// A fiber that stops before each step.
class Execution::Thread final : public Observer {
 public:
  /// The setup has no `index`, as all that it does happens before everything else.
  Thread(Execution& execution, Subject::Thread thread, std::optional<Choice> index)
      : Observer(thread.id), execution_(execution), actor_(*thread.actor), index_(index) {
    as_in_format_1 = execution.instruments_.as_in_format_1;
    is_fiber = true;
    resume();
  }
  ~Thread() override {
    abandoned_ = true;
    if (!fiber_.returned()) resume();
  }

  void take_step(const Departure& departure = {}, Footprint footprint = {}) {
    execution_.taken_ = {{id(), next_}, std::move(footprint), actor_.activity(), operations_};
    departure_ = &departure;
    accesses_ = 0;
    resume();
  }

  [[nodiscard]] Poised poised(Choice index) const {
    Memory& memory = execution_.memory_;
    return {memory, rules_,
            index,  next_,
            wait_,  memory.model() == MemoryModel::cpp && !execution_.has_failed_spuriously_};
  }

  [[nodiscard]] const Access& next() const { return next_; }
  [[nodiscard]] std::uint64_t operations() const { return operations_; }

  /// Its variables follow from what its operations came to, and what it has learnt in this one.
  [[nodiscard]] std::uint64_t local_state() const {
    if (fiber_.returned()) return results_;
    return digest(results_, learnt, learnt_on_request_, operations_, next_.label,
                  next_.where.line());
  }
  [[nodiscard]] bool returned() const { return fiber_.returned(); }

  /// The caller must be Alone, as for report().
  [[nodiscard]] ThreadReport::State state() const {
    using State = ThreadReport::State;
    if (fiber_.returned()) return State::done;
    if (wait_ == nullptr || wait_->ready()) return State::ready;
    return next_.action == Action::sleep ? State::asleep : State::waiting;
  }

  [[nodiscard]] ThreadReport report() const {
    ThreadReport report{.id = id(), .held = {std::from_range, held()}, .operations = operations_};
    if (fiber_.returned()) {
      report.state = ThreadReport::State::done;
    } else if (!has_failed_) {
      report.stands_at(next_, wait_);
    }
    return report;
  }

 private:
  void resume() {
    has_one_clock = execution_.has_one_clock();
    const Observing observing(*this);
    fiber_.resume();
  }

  void run() {
    try {
      while (!abandoned_ && actor_.work({}) != Actor::Outcome::finished) {
        ++operations_;
        learnt = learnt_on_request_ = 0;
      }
      if (!abandoned_) actor_.leave();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): unwinding was the purpose.
    } catch (const std::exception& thrown) {
      fail({exception_kind, thrown.what()});
    }
  }

  void before(const Access& access) override {
    if (abandoned_) return;
    next_ = access;
    rules_.apply_to(next_);
    fiber_.suspend();
    if (const auto action = std::exchange(with_next_step_, nullptr)) {
      // What it learns is for the code that asked, so no by_result() in between may forget it.
      const std::uint64_t inner = std::exchange(learnt, learnt_on_request_);
      action();
      learnt_on_request_ = std::exchange(learnt, inner);
    }
  }

  bool divert(Access& access) override {
    return !abandoned_ && depart(execution_.memory_, *departure_, accesses_++, access);
  }

  void after(const Access& access) override {
    if (abandoned_) return;
    execution_.taken_.step.access = access;
    rules_.apply_to(execution_.taken_.step.access);
    last_ = access;
    touch(access);
  }

  bool wait(const Access& access, Wait& wait) override {
    wait_ = &wait;
    before(access);
    wait_ = nullptr;
    if (abandoned_) return false;
    Access outcome = access;
    outcome.failed = !attempt(wait);
    after(outcome);
    return !outcome.failed;
  }

  void touch(const Access& access) override {
    if (abandoned_ || !index_) return;
    if (rules_.orders.empty()) {
      execution_.observe(*index_, access);
    } else {
      Access ruled = access;
      rules_.apply_to(ruled);
      execution_.observe(*index_, ruled);
    }
    if (access.action != Action::ghost_write)
      learnt = digest(learnt, access.label.index, learnt_from(access));
    if (execution_.instruments_.on_access) execution_.instruments_.on_access(access);
  }

  void note(Fact result) override {
    if (abandoned_) return;
    results_ = digest(results_, result);
    execution_.notes_.push_back({id(), std::move(result), execution_.steps_});
  }

  void fail(Violation violation) override {
    if (abandoned_) return;
    violation.thread = id();
    violation.follows(last_);
    if (!execution_.violation_) execution_.violation_ = std::move(violation);
    has_failed_ = true;
    fiber_.suspend();
  }

  void at_next_step(const std::function<void()>& action) override {
    if (!abandoned_) with_next_step_ = action;
  }

  Execution& execution_;
  const Rules& rules_ = execution_.subject_->rules();
  Actor& actor_;
  std::optional<Choice> index_;
  Access next_;
  const Wait* wait_ = nullptr;
  std::function<void()> with_next_step_;
  const Departure* departure_ = nullptr;  // of the step that it is taking
  std::size_t accesses_ = 0;              // the atomic ones in that step so far
  Access last_;
  std::uint64_t operations_ = 0;
  std::uint64_t results_ = 0;
  std::uint64_t learnt_on_request_ = 0;
  bool has_failed_ = false;
  Fiber fiber_{[this] { run(); }};
};

static std::unique_ptr<Subject> make_alone(const SubjectMaker& make) {
  const Alone alone;
  return make();
}

Execution::Execution(const SubjectMaker& make, Instruments instruments)
    : instruments_(std::move(instruments)),
      subject_(make_alone(make)),
      memory_(subject_->threads().size(), subject_->rules().model) {
  run_setup();
  if (violation_) return;
  for (const Subject::Thread& thread : subject_->threads())
    threads_.push_back(std::make_unique<Thread>(*this, thread, threads_.size()));
  take_stock();
}

Execution::~Execution() {
  threads_.clear();
  setup_.reset();
  const Alone alone;
  subject_.reset();
}

bool Execution::has_one_clock() const {
  return memory_.model() == MemoryModel::sc || (instruments_.has_one_clock && !has_stale_step_);
}

bool Execution::wants_one_clock() const {
  return std::ranges::any_of(threads_, &Thread::has_asked_for_one_clock);
}

void Execution::run_setup() {
  if (subject_->setup() == nullptr) return;
  setup_ = std::make_unique<Thread>(*this, Subject::Thread{setup_thread, subject_->setup()},
                                    std::nullopt);
  const Alone alone;
  while (!violation_ && setup_->state() != ThreadReport::State::done) {
    if (setup_->state() == ThreadReport::State::waiting) {
      violation_ = subject_->deadlock({setup_->report()});
    } else {
      setup_->take_step();
    }
  }
}

void Execution::observe(Choice thread, const Access& access) {
  taken_.footprint.add(access, memory_.model());
  memory_.add(thread, access, steps_ - 1);
  const Graph& graph = memory_.graph();
  if (access.is_atomic() && access.action != Action::store) {
    const std::uint32_t source = graph.last_read_by(thread).step;
    if (source != nothing) taken_.sources.push_back(source);
  }
  races_.observe(access, graph.at(thread, graph.time_of(thread)));
  values_.observe(access);
}

std::vector<Option> Execution::options(Breadth breadth) {
  std::vector<Option> options;
  for (Choice thread = 0; thread < threads_.size() && !is_over(); ++thread) {
    const bool is_wait = next_of(thread).is_wait() && !threads_[thread]->returned();
    const bool has_choice = memory_.model() == MemoryModel::cpp;
    if (can_step(thread) && (only_time_outs_ || !has_choice)) options.push_back({thread});
    if (!has_choice || !(can_step(thread) || is_wait)) continue;
    Poised poised = threads_[thread]->poised(thread);
    if (threads_[thread]->retries && !breadth.with_mere_delays) poised.may_fail_spuriously = false;
    poised.list(options, breadth.most_back);
  }
  return options;
}

bool Execution::allows(const Move& move) {
  if (move.thread >= threads_.size() || is_over()) return false;
  if (!move.departure) return can_step(move.thread);
  const Thread& thread = *threads_[move.thread];
  return !thread.returned() && thread.poised(move.thread).allows(move.departure);
}

const Execution::Taken& Execution::advance(const Move& move) {
  const bool times_out = only_time_outs_ && !move.departure;
  has_stale_step_ = has_stale_step_ || move.departure.is_stale();
  has_failed_spuriously_ = has_failed_spuriously_ || move.departure.fails_spuriously;
  ++steps_;
  Thread& thread = *threads_[move.thread];
  // With other choices of store, a wait's condition might have looked at more.
  const bool has_others =
      thread.next().is_wait() && !instruments_.has_one_clock && memory_.model() == MemoryModel::cpp;
  thread.take_step(move.departure,
                   has_others ? thread.poised(move.thread).footprint() : Footprint());
  // These keep their order, so that check_always() is shown every state that it could tell apart.
  if (taken_.footprint.writes_any(checked_))
    taken_.footprint.add({.action = Action::ghost_write, .label = {"what is checked"}});
  values_.require_distinct_labels();
  take_stock();
  const bool cut_short = violation_ && !ran_to_its_end_;
  if (times_out || cut_short) taken_.footprint.conflict_with_all();
  return taken_;
}

/// It may only ever look at the atomics and ghosts that it looks at in the first state.
void Execution::check_this_state() {
  const Alone alone([this](const Access& access) {
    const std::uint64_t variable = Digester<Label>::of(access.label);
    if (std::ranges::contains(checked_, variable)) return;
    if (has_checked_ || access.action == Action::read) {
      throw std::logic_error(
          std::format("check_always() looks at '{}', which is plain data or was not looked at in "
                      "the first state",
                      access.label.name));
    }
    checked_.push_back(variable);
  });
  violation_ = subject_->check_always();
  has_checked_ = true;
}

void Execution::take_stock() {
  using State = ThreadReport::State;
  enabled_ = 0;
  only_time_outs_ = false;
  if (!violation_) check_this_state();
  if (violation_) return;
  const Alone alone;
  ThreadSet sleepers = 0;
  bool anyone_waits = false;
  for (Choice thread = 0; thread < threads_.size(); ++thread) {
    const State state = threads_[thread]->state();
    enabled_ |= state == State::ready ? only(thread) : 0;
    sleepers |= state == State::asleep ? only(thread) : 0;
    anyone_waits = anyone_waits || state == State::waiting;
  }
  only_time_outs_ = enabled_ == 0 && sleepers != 0;
  if (only_time_outs_) enabled_ = sleepers;
  if (enabled_ != 0) return;
  ran_to_its_end_ = true;
  violation_ = anyone_waits ? subject_->deadlock(reports()) : subject_->check_end();
  if (alone.violation()) violation_ = alone.violation();
}

Verdict Execution::verdict() const {
  if (violation_) return violation_;
  const std::optional<Race>& race = races_.race();
  return race ? Verdict(subject_->data_race(*race)) : std::nullopt;
}

std::optional<std::uint64_t> Execution::state() const {
  std::uint64_t state = digest(values_.digest(), has_one_clock(), has_failed_spuriously_);
  boost::container::small_vector<Outlook::Runner, 8> runners;
  for (Choice thread = 0; thread < threads_.size(); ++thread) {
    state = digest(state, threads_[thread]->local_state());
    if (!threads_[thread]->returned()) runners.push_back({thread, &next_of(thread)});
  }
  const Outlook outlook(memory_, {runners.data(), runners.size()});
  return outlook.digest().transform(
      [&](std::uint64_t stores) { return digest(state, stores, races_.digest(outlook)); });
}

std::optional<Footprint> Execution::blocked_footprint(Choice thread) {
  const Alone alone;
  const ThreadReport::State state = threads_[thread]->state();
  if (state == ThreadReport::State::ready || state == ThreadReport::State::done) return {};
  return threads_[thread]->poised(thread).footprint();
}

const Access& Execution::next_of(Choice thread) const { return threads_[thread]->next(); }

std::uint64_t Execution::operations_of(Choice thread) const {
  return threads_[thread]->operations();
}

std::vector<ThreadReport> Execution::reports() const {
  const Alone alone;
  std::vector<ThreadReport> reports;
  for (const auto& thread : threads_) {
    reports.push_back(thread->report());
    reports.back().find_lock_holders(threads_);
  }
  return reports;
}

}  // namespace ringside::engine
