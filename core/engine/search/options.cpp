#include "engine/search/options.hpp"

namespace ringside::engine {

namespace {

/// Runs a wait's condition for a thread, and leaves no trace of it.
class Rehearsal final : public Observer {
 public:
  /// For one of many rehearsals, which between them try every choice.
  struct Survey {
    std::uint32_t most_back;
    std::vector<Departure> departures{1};  ///< Each rehearsal adds those that go further back.
    Footprint footprint{};
  };

  Rehearsal(const Poised& poised, const Departure& departure, Survey* survey = nullptr)
      : Observer(caretaker), poised_(poised), departure_(departure), survey_(survey) {
    in_condition_ = true;
  }

  /// Stands for the stores that it read.
  [[nodiscard]] std::uint64_t sources() const { return sources_; }

  bool passes() {
    const Memory::Trial trial(poised_.memory, poised_.thread);
    const Observing observing(*this);
    return poised_.wait->ready() && is_allowed_ && loads_ >= departure_.back.size();
  }

 private:
  bool divert(Access& load) override {
    Memory& memory = poised_.memory;
    poised_.rules.apply_to(load);
    const std::uint32_t reach = memory.reach(poised_.thread, memory.graph().find(load.label));
    const std::size_t nth = loads_++;
    if (nth < departure_.back.size()) {
      is_allowed_ = is_allowed_ && departure_.back[nth] <= reach;
      if (!is_allowed_ || !depart(memory, departure_, nth, load)) return false;
      is_allowed_ = !memory.objection(poised_.thread, load);
      load.back = is_allowed_ ? load.back : 0;
      return is_allowed_;
    }
    if (survey_ == nullptr) return false;
    for (std::uint32_t back = 1; back <= std::min(reach, survey_->most_back) && is_allowed_;
         ++back) {
      Departure& other = survey_->departures.emplace_back(departure_);
      other.back.resize(nth);
      other.back.push_back(back);
    }
    return false;
  }

  void touch(const Access& access) override {
    Memory& memory = poised_.memory;
    if (survey_ != nullptr) survey_->footprint.add(access, memory.model());
    if (!access.has_order()) return;
    Access ruled = access;
    poised_.rules.apply_to(ruled);
    memory.add(poised_.thread, ruled, nothing);
    if (!access.is_atomic()) return;
    const Event& store = memory.graph().last_read_by(poised_.thread);
    sources_ = digest(sources_, store.thread, store.time);
  }
  void before(const Access& /*access*/) override {}
  void after(const Access& /*access*/) override {}
  bool wait(const Access& /*access*/, Wait& /*wait*/) override { return false; }
  void note(Fact /*result*/) override {}
  void fail(Violation /*violation*/) override {}

  const Poised& poised_;
  const Departure& departure_;
  Survey* survey_;
  std::uint64_t sources_ = 1;
  std::size_t loads_ = 0;
  bool is_allowed_ = true;
};

/// Adds the options of a wait, and returns its footprint.
Footprint survey_wait(const Poised& poised, std::vector<Option>& options, std::uint32_t most_back) {
  Rehearsal::Survey survey{most_back};
  survey.footprint.add(poised.next);
  for (std::size_t i = 0; i < survey.departures.size(); ++i) {
    const Departure departure = survey.departures[i];
    Rehearsal rehearsal(poised, departure, &survey);
    if (rehearsal.passes()) options.push_back({{poised.thread, departure}, rehearsal.sources()});
  }
  return survey.footprint;
}

}  // namespace

bool depart(const Memory& memory, const Departure& departure, std::size_t nth, Access& access) {
  const std::uint32_t back = nth < departure.back.size() ? departure.back[nth] : 0;
  if (back == 0 && !departure.fails_spuriously) return false;
  memory.settle(access, back);
  if (departure.fails_spuriously) access.fail_spuriously();
  return true;
}

void Poised::list(std::vector<Option>& options, std::uint32_t most_back) const {
  if (next.is_wait()) return void(survey_wait(*this, options, most_back));
  if (!next.is_atomic()) return options.push_back({thread});
  const VariableId variable = memory.graph().find(next.label);
  const std::uint32_t reach = std::min(memory.reach(thread, variable), most_back);
  for (std::uint32_t back = 0; back <= reach; ++back) {
    const Event& store =
        memory.graph()[variable == nothing ? 0 : memory.graph().store_of(variable, back)];
    Departure departure;
    if (back > 0) departure.back = {back};
    const auto offer = [&] {
      // A plain store reads nothing, so a newer store gives it nothing new to do.
      const std::uint64_t source =
          next.action == Action::store
              ? 0
              : digest(store.thread, store.time, departure.fails_spuriously);
      if (allows(departure)) options.push_back({{thread, departure}, source});
    };
    offer();
    departure.fails_spuriously = true;
    if (next.is_weak && may_fail_spuriously) offer();
  }
}

Footprint Poised::footprint() const {
  std::vector<Option> unused;
  if (next.is_wait()) return survey_wait(*this, unused, UINT32_MAX);
  Footprint footprint;
  footprint.add(next);
  return footprint;
}

bool Poised::allows(const Departure& departure) const {
  if (next.is_wait()) return !departure.fails_spuriously && Rehearsal(*this, departure).passes();
  if (!departure) return true;
  if (!next.is_atomic() || departure.back.size() > 1) return false;
  if (departure.is_stale() &&
      departure.back[0] > memory.reach(thread, memory.graph().find(next.label)))
    return false;
  Access access = next;
  depart(memory, departure, 0, access);
  if (departure.fails_spuriously && !(may_fail_spuriously && access.failed_spuriously()))
    return false;
  return !memory.objection(thread, access);
}

}  // namespace ringside::engine
