#include <format>
#include <random>
#include <stdexcept>
#include <unordered_map>

#include "engine/search/search.hpp"

namespace ringside::engine {

namespace {

/// Mostly of the same thread, as runs with few switches meet each other most often.
std::size_t next_option(const std::vector<Option>& options, Choice last, std::minstd_rand& random) {
  const auto stay = std::ranges::find_if(
      options, [last](const Option& each) { return each.move.thread == last; });
  if (stay == options.end() || random() % 3 == 0) return random() % options.size();
  return static_cast<std::size_t>(stay - options.begin());
}

std::uint64_t digest_of(const std::vector<Option>& options) {
  std::uint64_t sum = 0;
  for (const auto& [move, source] : options) {
    sum = digest(sum, move.thread, move.departure.fails_spuriously);
    for (const std::uint32_t back : move.departure.back) sum = digest(sum, back);
  }
  return sum;
}

}  // namespace

Verdict audit_states(const SubjectMaker& make, const Instruments& instruments, std::size_t runs,
                     std::size_t steps) {
  std::unordered_map<std::uint64_t, std::uint64_t> sequels;  // by a state and an option
  std::minstd_rand random;
  Verdict failure;
  for (; runs > 0 && steps > 0; --runs) {
    Execution run(make, instruments.for_a_search());
    std::vector<Option> options = run.options();
    std::optional<std::uint64_t> state = run.is_over() ? 0 : run.state();
    for (Choice thread = 0; !run.is_over() && steps > 0; --steps) {
      const std::size_t option = next_option(options, thread, random);
      thread = options[option].move.thread;
      const Access step = run.advance(options[option].move).step.access;
      options = run.options();
      // At its end a run has no state, as its structure is gone.
      const std::optional<std::uint64_t> before =
          std::exchange(state, run.is_over() ? digest(run.violation().has_value()) : run.state());
      if (!before || !state) continue;
      const std::uint64_t sequel = digest(*state, digest_of(options));
      if (sequels.try_emplace(digest(*before, option), sequel).first->second == sequel) continue;
      throw std::logic_error(std::format(
          "the search cannot be trusted with this structure: what follows the step at {}:{} "
          "depends on something that is shared or remembered without its knowledge",
          step.where.file_name(), step.where.line()));
    }
    if (!failure) failure = run.verdict();
  }
  return failure;
}

}  // namespace ringside::engine
