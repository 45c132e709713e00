/// A whole run as a file: an animated GIF, a PDF handout, or a trace for Perfetto.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "modes/step/play_out.hpp"
#include "ui/files/poster.hpp"

namespace ringside::ui {

/// The ending of the path picks the format: .gif, .pdf or .json. A GIF of roles is a few seconds of
/// a live run. Nothing is saved if a stop is requested. Throws BadInput.
void save_film(const Poster& poster, const std::string& path,
               std::optional<std::size_t> last_step = {}, const std::stop_token& stop = {});

}  // namespace ringside::ui
