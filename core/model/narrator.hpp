/// Makes facts of steps and waits, and sentences of facts.
#pragma once

#include <string_view>
#include <vector>

#include "engine/events/thread_report.hpp"
#include "model/cast.hpp"
#include "model/world.hpp"

namespace ringside::core {

inline constexpr Phrase general_phrases[]{
    // Steps that every structure has.
    {"load", "reads {0}: {1}"},
    {"update", "changes {0} from {1} to {2}"},
    {"fail-to-update", "fails to change {0}: it expected {1} and finds {2}"},
    {"fail-spuriously", "fails to change {0} for no reason, as a weak compare-and-swap may"},
    {"take", "takes {0}"},
    {"let-go", "lets go of {0}"},
    {"lock", "the {0}"},
    {"read-lock", "the read lock"},
    {"write-lock", "the write lock"},
    {"join-waiters", "joins the waiters"},
    {"look-for-waiters", "looks for waiters, and finds {0:none|some}"},
    {"wake-waiters", "wakes the waiters"},
    {"end-wait", "is done waiting {0}"},
    {"time-out", "gives up waiting {0}: the time is up"},
    {"dawdle", "takes its time"},
    // Where a thread stands.
    {"next", "next: {0}"},
    {"next-time-out", "next: times out, as nothing else can run"},
    {"locked-out", "waits for {1}, held by {0}"},
    {"waiting", "{0:waits|sleeps, waiting} {1}"},
    {"held-up", "{0:waits|sleeps, waiting} {2}, held by {1}"},
    {"resting", "between operations"},
    {"stopped", "stopped at the violation"},
    {"finished", "has finished"},
};
using GeneralFacts = Facts<general_phrases>;

[[nodiscard]] Fact fact_of(const Structure& structure, const engine::Access& access);

/// Puts a run's threads and steps into words.
struct Narrator {
  const Structure& structure;
  World& world;
  const Cast& cast;

  [[nodiscard]] Reading reading(Label variable, std::uint64_t value) const;
  [[nodiscard]] StepView step(const engine::Step& step) const;
  [[nodiscard]] ThreadView thread(const engine::ThreadReport& report,
                                  std::string_view activity) const;
  void set_status(ThreadView& view, Fact standing) const;
  [[nodiscard]] EventView event(engine::Note note) const;
  /// Says who waits for what.
  [[nodiscard]] engine::Violation deadlock(const std::vector<engine::ThreadReport>& reports) const;

 private:
  [[nodiscard]] Fact waiting(const engine::ThreadReport& report) const;
};

}  // namespace ringside::core
