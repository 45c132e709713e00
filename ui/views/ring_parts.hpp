/// The parts of the ring's view.
#pragma once

#include "structures/ring/ring_picture.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/ring_geometry.hpp"

namespace ringside::ui {

struct RingScene {
  Canvas& canvas;
  const RingGeometry& geometry;
  const core::Frame& frame;
  const core::RingPicture& ring;

  /// The outline for a variable of the ring, if it is to be picked out.
  [[nodiscard]] std::optional<QPen> emphasis_of(std::string_view name,
                                                std::optional<std::uint64_t> offset = {}) const;
  /// Red if it is what makes the writer drop, and otherwise its first reader's colour.
  [[nodiscard]] QColor colour_of(const core::RingPicture::Barrier& barrier) const;
  [[nodiscard]] QString explain(const core::RingPicture::Barrier& barrier) const;
  [[nodiscard]] static QString explain(const core::RingPicture::RecordSpan& record);
};

void paint_band(const RingScene& scene);
void paint_close_up(const RingScene& scene, bool following);

}  // namespace ringside::ui
