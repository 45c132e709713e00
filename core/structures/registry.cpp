#include "structures/registry.hpp"

#include <algorithm>
#include <ranges>

#include "model/narrator.hpp"
#include "structures/all.hpp"

namespace ringside::core {

namespace {

Structure with_what_all_share(Structure (*make)()) {
  Structure structure = make();
  structure.parameters.push_back(
      untimed({"seed", "Seed", "Seeds the threads' random choices.", 1, 0, INT64_MAX}));
  structure.phrases.append_range(general_phrases);
  structure.violations.append_range(engine::violations_of_any_run);
  return structure;
}

}  // namespace

const std::vector<Structure>& structures() {
  static const std::vector all(std::from_range,
                               structure_makers | std::views::transform(with_what_all_share));
  return all;
}

const Structure& structure_named(std::string_view name) {
  return *std::ranges::find(structures(), name, &Structure::name);
}

}  // namespace ringside::core
