/// A whole run as a file: an animated GIF, a PDF handout, or a trace for Perfetto.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "scenario/search/step_run.hpp"
#include "ui/files/poster.hpp"

namespace ringside::ui {

/// Whether the scenario's run is a list of steps, as opposed to roles that never end.
[[nodiscard]] bool is_stepped(const scenario::Scenario& scenario);

/// Takes a run along its schedule. Without one it takes the way to a violation if there is one, and
/// otherwise runs each thread in turn. It then goes to `step`, if given. Throws BadInput.
void play_out(scenario::StepRun& run, std::optional<std::size_t> step);

/// The ending of the path picks the format: .gif, .pdf or .json. A GIF of roles is a few seconds of
/// a live run. Nothing is saved if a stop is requested. Throws BadInput.
void save_film(const Poster& poster, const std::string& path,
               std::optional<std::size_t> last_step = {}, const std::stop_token& stop = {});

}  // namespace ringside::ui
