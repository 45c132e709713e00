#include "modes/step/story.hpp"

namespace ringside::core {

using engine::Execution;

Story story_of(const Play& play, const engine::Schedule& schedule) {
  Execution run(play.maker());
  Story story;
  std::vector<std::vector<std::size_t>> acts(run.thread_count());  // of each thread
  std::size_t notes = run.notes().size();
  for (std::size_t step = 1; const engine::Move& move : schedule) {
    const std::string& name = play.cast.members()[move.thread].name;
    const Execution::Taken& taken = run.advance(move);
    // An operation that takes no step has an act too, so that the acts can be counted.
    for (auto& own = acts[move.thread]; own.size() <= taken.operation;) {
      const Script& script = play.scenario.threads[move.thread].script;
      story.acts.push_back(
          {name, own.size() < script.size() ? script[own.size()].text : "leave", step, step});
      own.push_back(story.acts.size() - 1);
    }
    Story::Act& act = story.acts[acts[move.thread].back()];
    act.last_step = step++;
    for (; notes < run.notes().size(); ++notes) {
      const engine::Note& note = run.notes()[notes];
      if (note.thread == taken.step.thread) act.results.push_back(notation_of(note.result));
    }
  }
  story.violation = run.verdict().value_or(engine::Violation{}).kind.name;
  story.is_over = run.is_over();
  return story;
}

TellsStory::TellsStory(const Play& play) : play_(play) {
  for (const Story::Act& act : play.scenario.story.acts) {
    for (const std::string& result : act.results) wanted_[act.thread].push_back(result);
  }
}

bool TellsStory::operator()(const Execution& run) const {
  const Story& story = play_.scenario.story;
  const Verdict verdict = run.verdict();
  if ((verdict ? verdict->kind.name : "") != story.violation || run.is_over() != story.is_over)
    return false;
  Results results;
  for (const engine::Note& note : run.notes()) {
    if (note.time > 0) results[play_.cast[note.thread].name].push_back(notation_of(note.result));
  }
  return results == wanted_;
}

}  // namespace ringside::core
