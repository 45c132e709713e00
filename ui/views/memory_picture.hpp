#pragma once

#include "ui/views/canvas.hpp"

namespace ringside::ui {

/// Draws each atomic's stores in their order, with each thread's marker at the oldest that it may
/// still read. `slide` goes from 0, with the markers where they were before the last step, to 1.
void paint_memory(Canvas& canvas, const QRectF& area, const core::Frame& frame, double slide = 1);

/// The same in words.
[[nodiscard]] QString memory_in_words(const core::Frame& frame);

}  // namespace ringside::ui
