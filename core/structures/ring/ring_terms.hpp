/// The names of all that can happen to a ring, and the words for each.
#pragma once

#include <ringside/ring/ring.hpp>

#include "model/flaw.hpp"
#include "model/memory_view.hpp"
#include "model/phrase.hpp"

namespace ringside::core {

inline constexpr engine::ViolationKind ring_violations[]{
    {"recycled-under-reader"}, {"raised-payload"}, {"lost-wakeup"}, {"history-lost"},
    {"needless-drop"},         {"bad-count"},      {"bad-message"}, {"bad-totals"}};
consteval engine::ViolationKind ring_violation(std::string_view name) {
  return listed(ring_violations, name);
}

inline constexpr Phrase ring_phrases[]{
    // Steps.
    {"raise-count", "raises the count at offset {0} from {1} to {2}"},
    {"lower-count", "lowers the count at offset {0} from {1} to {2}"},
    {"overwrite-count", "overwrites the count at offset {0} from {1} to {2}"},
    {"read-count", "reads the count at offset {0}: {1}"},
    {"scan", "scans offset {0}: the count is {1}, {1:so that record may go|a barrier}"},
    {"read-head", "reads the head: {0}{1:|, BUSY}{2:|, DIRTY}"},
    {"move-head", "moves the head from {0} to {1}"},
    {"fail-to-move-head", "fails to move the head: a reader has attached since the scan began"},
    {"lose-head", "loses a race for the head word, and will try again"},
    {"freeze-head", "sets {1:BUSY|BUSY and DIRTY} on the head, which is at {0}"},
    {"thaw-head", "clears BUSY: the head may move again"},
    {"clear-dirty", "clears DIRTY, so that the next attach will show"},
    {"count-readers", "counts the readers: {0}"},
    {"take-place", "becomes reader number {0}"},
    {"lose-place", "loses a race for a place, and will try again"},
    {"give-up-place", "gives up its place among the readers"},
    {"read-tail", "reads the tail: {0}"},
    {"publish", "publishes the record: the tail goes from {0} to {1}"},
    {"read-record", "reads the record at offset {0}"},
    {"copy-record", "copies {0} bytes in after offset {1}"},
    {"copy-contents", "copies {0} {0:bytes|byte|bytes} into a ring of {1}"},
    // Waits.
    {"not-busy", "for BUSY to clear"},
    {"message", "for a message"},
    // Results.
    {"wrote", "writes #{0}, {1} B at offset {2}"},
    {"too-large", "cannot write {0} B: too large for this ring", Tone::trouble},
    {"dropped", "drops {0} B: a barrier at offset {1}", Tone::trouble},
    {"resized", "resizes the ring to {0} B"},
    {"not-resized", "cannot shrink to {0} B: a barrier is in the way", Tone::trouble},
    {"attached", "attaches at offset {0}"},
    {"resumed", "resumes at offset {0}, having missed {1} B", Tone::trouble},
    {"too-many-readers", "cannot attach: there are 255 readers already", Tone::trouble},
    {"not-a-position", "cannot attach: that offset is not a reader count", Tone::trouble},
    {"not-attached", "cannot {0}: it is not attached"},
    {"read", "reads {0} {0:messages|message|messages}, offsets {1} to {2}"},
    {"waited", "{0:stops waiting|has a message to read}"},
    {"detached", "detaches, saving offset {0}"},
    {"crowded", "has {0} idle readers attached"},
};
using RingFacts = Facts<ring_phrases>;

/// See Structure::describe.
[[nodiscard]] std::optional<Fact> describe_ring_step(const engine::Access& step);
/// See Structure::read.
[[nodiscard]] std::optional<Reading> read_ring_value(Label variable, std::uint64_t value);

enum class RingPurpose : std::uint8_t { none, scan };

}  // namespace ringside::core
