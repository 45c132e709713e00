#include "modes/step/memory_story.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "model/wording.hpp"

namespace ringside::core {

namespace {

using engine::Access;
using engine::Action;
using engine::Choice;
using engine::Event;
using engine::Graph;
using engine::VariableId;
using Axiom = engine::Memory::Axiom;

constexpr std::size_t most_variables = 6;
constexpr std::uint32_t most_stores = 8;
constexpr std::size_t most_reads_looked_at = 64;

engine::EventId last_use(const Graph::Variable& variable) {
  engine::EventId last = 0;
  for (const auto& accesses : variable.accesses)
    last = std::max(last, accesses.empty() ? 0 : accesses.back());
  return last;
}

class Painter {
 public:
  Painter(engine::Execution& run, const Narrator& narrator, std::size_t steps)
      : run_(run), graph_(run.memory().graph()), narrator_(narrator), steps_(steps) {}

  [[nodiscard]] MemoryView::Variable variable(VariableId id) const {
    const Graph::Variable& variable = graph_.variables()[id];
    MemoryView::Variable view{narrator_.reading(variable.label, 0).variable};
    view.left_out =
        variable.stores.size() - std::min<std::size_t>(variable.stores.size(), most_stores);
    for (const engine::EventId each : variable.stores | std::views::drop(view.left_out)) {
      const Event& store = graph_[each];
      view.stores.push_back({narrator_.reading(variable.label, store.value).value,
                             store.time == 0 ? ThreadId{} : id_of(store.thread),
                             store.time == 0 ? 0 : store.step + std::size_t{1}, store.order,
                             store.is_update});
    }
    for (Choice thread = 0; thread < graph_.thread_count(); ++thread) add_thread(view, id, thread);
    return view;
  }

 private:
  [[nodiscard]] ThreadId id_of(Choice thread) const { return narrator_.cast.members()[thread].id; }

  void add_thread(MemoryView::Variable& view, VariableId id, Choice thread) const {
    const auto shown = [&](const Event& access) {
      return std::max<std::size_t>(graph_[access.store].place, view.left_out) - view.left_out;
    };
    std::uint32_t before = graph_.time_of(thread);
    while (before > 0 && graph_.at(thread, before).step + std::size_t{1} == steps_) --before;
    const bool is_sc = run_.memory().model() == engine::MemoryModel::sc;
    const auto oldest = [&](std::uint32_t time) {
      return is_sc ? view.stores.size() - 1
                   : shown(graph_.newest(graph_.at(thread, time).past, id));
    };
    view.markers.push_back({id_of(thread), oldest(graph_.time_of(thread)), oldest(before)});

    const auto& accesses = graph_.variables()[id].accesses[thread];
    for (const engine::EventId each :
         accesses | std::views::reverse | std::views::take(most_reads_looked_at)) {
      const Event& access = graph_[each];
      if (graph_[access.store].place < view.left_out) break;
      if (access.time > before && !view.just_used) view.just_used = shown(access);
      if (access.is_stale && !access.writes()) view.read_stale.push_back(shown(access));
    }
  }

  engine::Execution& run_;
  const Graph& graph_;
  const Narrator& narrator_;
  std::size_t steps_;
};

std::string refusal_for(Axiom broken, const std::vector<std::size_t>& grounds) {
  const auto numbers =
      grounds | std::views::transform([](std::size_t step) { return std::to_string(step + 1); });
  switch (broken) {
    case Axiom::coherence:
      return grounds.size() == 1
                 ? std::format("the newer store of step {} happens before this", numbers[0])
                 : std::format(
                       "step {} has read the newer store of step {}, and happens before this",
                       numbers[1], numbers[0]);
    case Axiom::atomicity:
      return std::format("step {} has updated that store, and nothing may come between them",
                         numbers[0]);
    case Axiom::seq_cst: break;
  }
  return std::format("the seq_cst order would run in a circle, through step{} {}",
                     grounds.size() == 1 ? "" : "s", joined(numbers, ", "));
}

std::string words_for(const Access& access, const Narrator& narrator) {
  std::string value = narrator.reading(access.label, access.before).value;
  if (value.find_first_not_of("0123456789") != std::string::npos)
    value = std::format("“{}”", value);
  if (access.action == Action::store)
    return access.back == 0 ? "stores last" : std::format("stores earlier, just after {}", value);
  const char* verb = access.action == Action::load ? "reads"
                     : access.failed               ? "fails on"
                                                   : "updates";
  return std::format("{} {}{}", verb, access.back == 0 ? "" : "the older ", value);
}

std::vector<Way> ways_of_access(engine::Execution& run, Choice thread, const Narrator& narrator) {
  engine::Memory& memory = run.memory();
  Access access = run.next_of(thread);
  const VariableId variable = memory.graph().find(access.label);
  const std::size_t stores =
      variable == engine::nothing ? 1 : memory.graph().variables()[variable].stores.size();
  std::vector<Way> ways;
  for (std::uint32_t back = 0; back < std::min<std::size_t>(stores, most_stores); ++back) {
    memory.settle(access, back);
    Way& way = ways.emplace_back(engine::Departure(), words_for(access, narrator));
    if (back > 0) way.departure.back = {back};
    const std::optional<Axiom> broken = memory.objection(thread, access);
    if (!broken && back > 0) {
      const Event& newer = memory.graph()[memory.graph().store_of(variable, back - 1)];
      way.reason =
          std::format("the newer store of step {} does not happen before this", newer.step + 1);
    }
    if (!broken) continue;
    way.is_allowed = false;
    way.grounds.assign_range(memory.grounds(thread, access, *broken));
    way.reason = refusal_for(*broken, way.grounds);
    if (broken == Axiom::coherence) break;  // as are all before it
  }
  const engine::Departure spurious{.fails_spuriously = true};
  if (run.allows({thread, spurious})) ways.push_back({spurious, "fails spuriously"});
  return ways;
}

}  // namespace

MemoryView memory_view(engine::Execution& run, const Narrator& narrator, std::size_t steps) {
  const auto& variables = run.memory().graph().variables();
  std::vector<VariableId> shown(
      std::from_range, std::views::iota(VariableId{0}, static_cast<VariableId>(variables.size())));
  // One that has had a store says more than one that has only been read.
  std::ranges::sort(shown, std::greater(), [&](VariableId each) {
    return std::pair(variables[each].stores.size() > 1, last_use(variables[each]));
  });
  shown.resize(std::min(shown.size(), most_variables));
  std::ranges::sort(shown);
  MemoryView view{{}, variables.size() - shown.size(), run.has_stale_step()};
  for (const VariableId each : shown)
    view.variables.push_back(Painter(run, narrator, steps).variable(each));
  return view;
}

std::vector<std::vector<Way>> ways_on(engine::Execution& run, const Narrator& narrator) {
  std::vector<std::vector<Way>> ways(run.thread_count());
  if (run.memory().model() == engine::MemoryModel::sc) return ways;
  for (const auto& [move, source] : run.options({most_stores})) {
    const Access& next = run.next_of(move.thread);
    if (next.is_atomic() && !move.departure)
      ways[move.thread] = ways_of_access(run, move.thread, narrator);
    if (!next.is_wait()) continue;
    const auto backs =
        move.departure.back | std::views::transform([](auto back) { return std::to_string(back); });
    ways[move.thread].push_back(
        {move.departure,
         move.departure ? std::format("goes on by an older store ({} back)", joined(backs, ", "))
                        : "goes on by the newest stores"});
  }
  for (std::vector<Way>& each : ways) {
    if (each.size() == 1 && !each.front().departure) each.clear();
  }
  return ways;
}

}  // namespace ringside::core
