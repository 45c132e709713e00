#include "scenario/structure.hpp"

#include <algorithm>

#include "scenario/counter/counter_structure.hpp"
#include "scenario/log/log_structure.hpp"
#include "scenario/notify/notify_structure.hpp"
#include "scenario/ring/ring_structure.hpp"
#include "scenario/window/window_structure.hpp"

namespace ringside::scenario {

namespace {

template <class Item>
const Item* find(const std::vector<Item>& items, std::string_view Item::* key,
                 std::string_view wanted) {
  const auto found = std::ranges::find(items, wanted, key);
  return found == items.end() ? nullptr : &*found;
}

Structure with_seed(Structure structure) {
  structure.parameters.push_back({.name = "seed",
                                  .label = "Seed",
                                  .help = "Seeds the threads' random choices.",
                                  .initial = 1,
                                  .max = INT64_MAX,
                                  .is_measured = false});
  return structure;
}

}  // namespace

const Parameter* Structure::parameter(std::string_view wanted) const {
  return find(parameters, &Parameter::name, wanted);
}

const Role* Structure::role(std::string_view wanted) const {
  return find(roles, &Role::name, wanted);
}

const Role* Structure::role_counted_by(std::string_view count_parameter) const {
  return find(roles, &Role::count_parameter, count_parameter);
}

const Flaw* Structure::flaw(std::string_view wanted) const {
  return find(flaws, &Flaw::id, wanted);
}

const std::vector<Structure>& structures() {
  static const std::vector<Structure> all{
      with_seed(ring_structure()), with_seed(window_structure()),  with_seed(notify_structure()),
      with_seed(log_structure()),  with_seed(counter_structure()),
  };
  return all;
}

const Structure& structure_named(std::string_view name) {
  return *find(structures(), &Structure::name, name);
}

}  // namespace ringside::scenario
