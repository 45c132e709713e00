#include <algorithm>

#include "ui/text.hpp"
#include "ui/views/ring_parts.hpp"

namespace ringside::ui {

using core::RingPicture;

namespace {

void paint_byte(const RingScene& scene, std::uint64_t offset, const QRectF& cell) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  const std::uint8_t value = ring.detail_bytes[offset - ring.detail_first];
  const auto record =
      std::ranges::upper_bound(ring.detail_records, offset, {}, &RingPicture::RecordSpan::next);
  const bool is_count = record == ring.detail_records.end() || offset == record->at;
  const bool is_length = !is_count && offset < record->payload();
  const auto barrier = std::ranges::find(ring.barriers, offset, &RingPicture::Barrier::at);
  const bool is_barrier = barrier != ring.barriers.end();

  QColor fill = is_length ? theme.length : theme.payload;
  QString shown = value >= ' ' && value < 0x7f ? QString(QChar(value)) : "·";
  if (is_count || is_length) shown = QString::number(value);
  if (is_count) fill = is_barrier ? scene.colour_of(*barrier) : theme.count;
  canvas.box(cell.adjusted(0.5, 0, -0.5, 0), fill,
             is_count ? scene.emphasis_of("count", offset).value_or(Qt::NoPen) : QPen(Qt::NoPen),
             2);
  canvas.label(cell.center(), shown,
               {Theme::ink_on(fill),
                shown.size() > 2   ? 7
                : shown.size() > 1 ? 10
                                   : 11,
                {},
                is_barrier ? QFont::Bold : QFont::Normal});
  if (offset - ring.selected.first < ring.selected.second)
    canvas.line(cell.bottomLeft() + QPointF(0, 2), cell.bottomRight() + QPointF(0, 2),
                QPen(theme.changed, 2));
  canvas.hint(cell, [&] {
    if (is_barrier) return scene.explain(*barrier);
    if (is_count) return qformat("The reader count at offset {} is {}.", grouped(offset), value);
    return qformat("Offset {}: a byte of {}.\n{}", grouped(offset),
                   is_length ? "the length" : "payload", RingScene::explain(*record));
  });
}

}  // namespace

void paint_close_up(const RingScene& scene, bool following) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const QRectF& strip = geometry.strip;
  const std::uint64_t count =
      std::min<std::uint64_t>(ring.detail_bytes.size(), geometry.strip_cells());
  if (count == 0) return;
  const QRectF title(strip.topLeft(), QSizeF(strip.width(), 18));
  const QString range =
      qformat("Bytes {} to {}", grouped(ring.detail_first), grouped(ring.detail_first + count - 1));
  canvas.text(title, range, {canvas.theme.muted, 11, Qt::AlignLeft});
  if (count < ring.used()) {
    canvas.text(title, following ? "scroll, or click the ring" : "click here to follow the tail",
                {canvas.theme.muted, 11, Qt::AlignRight});
  }
  for (std::uint64_t i = 0; i < count; ++i) {
    paint_byte(scene, ring.detail_first + i,
               {strip.left() + static_cast<double>(i) * RingGeometry::cell_width, strip.top() + 19,
                RingGeometry::cell_width, 23});
  }
}

}  // namespace ringside::ui
