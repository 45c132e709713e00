#include "engine/search/options.hpp"

namespace ringside::engine {

namespace {

/// Runs a wait's condition for a thread, and leaves no trace of it.
class Rehearsal final : public Observer {
 public:
  /// `others` gets each departure that goes further back at a load where this one says nothing.
  Rehearsal(const Poised& poised, const Departure& departure, std::uint32_t most_back = 0,
            std::vector<Departure>* others = nullptr)
      : Observer(caretaker),
        poised_(poised),
        departure_(departure),
        most_back_(most_back),
        others_(others) {
    in_condition_ = true;
  }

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
    for (std::uint32_t back = 1; is_allowed_ && back <= std::min(reach, most_back_); ++back) {
      Departure& other = others_->emplace_back(departure_);
      other.back.resize(nth);
      other.back.push_back(back);
    }
    return false;
  }

  void touch(const Access& access) override {
    if (!access.has_order()) return;
    Access ruled = access;
    poised_.rules.apply_to(ruled);
    poised_.memory.add(poised_.thread, ruled, nothing);
  }
  void before(const Access& /*access*/) override {}
  void after(const Access& /*access*/) override {}
  bool wait(const Access& /*access*/, Wait& /*wait*/) override { return false; }
  void note(Fact /*result*/) override {}
  void fail(Violation /*violation*/) override {}

  const Poised& poised_;
  const Departure& departure_;
  std::uint32_t most_back_;
  std::vector<Departure>* others_;
  std::size_t loads_ = 0;
  bool is_allowed_ = true;
};

void list_for_wait(const Poised& poised, std::vector<Option>& options, std::uint32_t most_back) {
  std::vector<Departure> departures(1);
  for (std::size_t i = 0; i < departures.size(); ++i) {
    const Departure departure = departures[i];
    if (!Rehearsal(poised, departure, most_back, &departures).passes()) continue;
    // A wait is taken to depend on every write, so no name need outlast one.
    std::uint64_t name = 1;
    for (const std::uint32_t back : departure.back) name = digest(name, back);
    options.push_back({{poised.thread, departure}, name});
  }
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
  if (next.is_wait()) return list_for_wait(*this, options, most_back);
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
