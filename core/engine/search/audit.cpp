#include <format>
#include <random>
#include <stdexcept>
#include <unordered_map>

#include "engine/search/search.hpp"

namespace ringside::engine {

namespace {

/// Mostly the same one, as runs with few switches meet each other most often.
Choice next_thread(const Execution& run, Choice last, std::minstd_rand& random) {
  Choice thread = random() % 3 == 0 ? random() % run.thread_count() : last;
  while (!run.can_step(thread)) thread = (thread + 1) % run.thread_count();
  return thread;
}

}  // namespace

Verdict audit_states(const SubjectMaker& make, const Instruments& instruments, std::size_t runs,
                     std::size_t steps) {
  std::unordered_map<std::uint64_t, std::uint64_t> sequels;  // by a state and a thread
  std::minstd_rand random;
  Verdict failure;
  for (; runs > 0 && steps > 0; --runs) {
    Execution run(make, instruments);
    std::uint64_t state = run.is_over() ? 0 : run.state();
    for (Choice thread = 0; !run.is_over() && steps > 0; --steps) {
      thread = next_thread(run, thread, random);
      const std::uint64_t move = digest(state, thread);
      const Access step = run.advance(thread).step.access;
      // At its end a run has no state, as its structure is gone.
      state = run.is_over() ? digest(run.violation().has_value()) : run.state();
      const std::uint64_t sequel = digest(state, run.enabled());
      if (sequels.try_emplace(move, sequel).first->second == sequel) continue;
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
