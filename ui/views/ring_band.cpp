#include <algorithm>

#include "ui/text.hpp"
#include "ui/views/ring_parts.hpp"

namespace ringside::ui {

using core::RingPicture;

namespace {

// More would be slivers, so the band is then drawn whole, with a line between records.
constexpr std::size_t most_records_in_parts = 60;
constexpr double least_pin_spacing = 20;

void paint_record(const RingScene& scene, const RingPicture::RecordSpan& record) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  const QPen gap(theme.card, geometry.byte_width() > 2 ? 1 : 0.3);
  canvas.shape(geometry.sector(record.at, 1), theme.count, gap);
  canvas.shape(geometry.sector(record.at + 1, record.length_size), theme.length, gap);
  if (record.payload_size > 0)
    canvas.shape(geometry.sector(record.payload(), record.payload_size), theme.payload, gap);
  const auto number_in = [&](std::uint64_t offset, std::uint64_t value, const QColor& fill) {
    canvas.label(geometry.point(geometry.turn_of(offset), geometry.middle()),
                 QString::number(value),
                 {Theme::ink_on(fill), geometry.byte_width() > 18 ? 12 : 8});
  };
  if (geometry.byte_width() >= 9) {
    number_in(record.at, 0, theme.count);
    number_in(record.at + 1, record.payload_size, theme.length);
    for (std::uint64_t i = 1; i < record.payload_size; ++i) {
      const double turn = geometry.turn_of(record.payload() + i, 0);
      canvas.line(geometry.point(turn, geometry.inner), geometry.point(turn, geometry.outer),
                  QPen(faded(theme.card, 0.3F), 0.8));
    }
  }
  const QString name = record.message < 10'000 ? qformat("#{}", record.message)
                                               : qformat("…{:02}", record.message % 100);
  const auto size = static_cast<double>(record.payload_size);
  if (size * geometry.byte_width() > 20) {
    canvas.label(geometry.point(geometry.turn_of(record.payload(), size / 2), geometry.middle()),
                 name, {theme.on_fill, name.size() > 3 ? 10 : 11, {}, QFont::Medium});
  }
}

void paint_records(const RingScene& scene) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  const QPainterPath free = geometry.sector(ring.tail + 1, ring.capacity - ring.used());
  if (ring.used() < ring.capacity) canvas.shape(free, theme.inset, QPen(theme.line, 0.6));
  canvas.hint(free, [&] {
    return qformat("{} free", bytes_text(scene.ring.capacity - scene.ring.used()));
  });

  if (ring.record_count <= most_records_in_parts) {
    for (const auto& record : ring.records) paint_record(scene, record);
    canvas.shape(geometry.sector(ring.tail, 1), theme.count);
  } else {
    const QPainterPath used = geometry.sector(ring.head, ring.used());
    canvas.shape(used, theme.payload);
    canvas.hint(used, [&] {
      return qformat("{} records. Click to see the bytes there.", grouped(scene.ring.record_count));
    });
    for (const auto& record : ring.records) {
      const double turn = geometry.turn_of(record.at);
      canvas.line(geometry.point(turn, geometry.inner), geometry.point(turn, geometry.outer),
                  QPen(theme.length, 0.5));
    }
  }
  for (const auto& record : ring.records) {
    const auto whole = [&] { return scene.geometry.sector(record.at, record.next() - record.at); };
    if (const auto pen = scene.emphasis_of("record", record.at))
      canvas.shape(whole(), Qt::NoBrush, *pen);
    if (canvas.wants_hints()) canvas.hint(whole(), [&] { return RingScene::explain(record); });
  }
  if (const auto [from, bytes] = ring.selected; bytes > 0)
    canvas.shape(geometry.sector(from, bytes), faded(theme.changed, 0.5F),
                 QPen(theme.changed, 2.5));
  if (ring.unpublished > 0) {
    const QPainterPath copied = geometry.sector(ring.tail + 1, ring.unpublished);
    canvas.shape(copied, faded(theme.payload, 0.4F), QPen(theme.length, 1.5, Qt::DashLine));
    canvas.hint(copied, "Copied in, but no reader can see it until the tail is published.");
  }
}

/// Stands for one barrier, or for several that lie too close to tell apart.
struct Pin {
  QPointF centre;
  const RingPicture::Barrier* first;
  std::size_t barriers = 0;
  std::vector<core::ThreadId> readers{};
};

QRectF square_at(QPointF centre) { return {centre - QPointF(11, 11), QSizeF(22, 22)}; }

void paint_barrier(const RingScene& scene, const RingPicture::Barrier& barrier) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const double byte = geometry.byte_width();
  const double turn = geometry.turn_of(barrier.at);
  const QColor colour = scene.colour_of(barrier);
  canvas.line(geometry.point(turn, geometry.inner - 5), geometry.point(turn, geometry.outer + 8),
              QPen(colour, std::clamp(byte, 5.0, 20.0), Qt::SolidLine, Qt::FlatCap));
  if (byte < 9) return;
  canvas.label(geometry.point(turn, geometry.middle()), QString::number(barrier.count),
               {Theme::ink_on(colour), byte > 18 ? 12 : 9, {}, QFont::Bold});
}

/// Further badges and the count go sideways, away from the ring, as far as `taken` leaves room.
void paint_pin(const RingScene& scene, const Pin& pin, std::vector<QRectF>& taken) {
  const RingGeometry& geometry = scene.geometry;
  const auto claim = [&](const QRectF& area) {
    const bool free =
        area.left() >= 0 && area.top() >= 0 && area.right() < geometry.side.left() &&
        area.bottom() < geometry.strip.top() &&
        std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(area); });
    if (free) taken.push_back(area);
    return free;
  };
  const QPointF stride(pin.centre.x() >= geometry.centre.x() ? 23 : -23, 0);
  std::size_t places = 1;
  const auto place = [&] { return pin.centre + stride * static_cast<double>(places); };
  while (places < std::min<std::size_t>(pin.readers.size(), 3) && claim(square_at(place())))
    ++places;
  if (pin.readers.empty())
    scene.canvas.box(square_at(pin.centre).adjusted(3, 3, -3, -3), scene.colour_of(*pin.first),
                     Qt::NoPen, 8);
  scene.canvas.badges(pin.centre, stride, pin.readers, scene.frame, places);
  scene.canvas.hint(square_at(pin.centre), [&] { return scene.explain(*pin.first); }, "barrier");
  if (pin.barriers > 1) return;
  const QString count = qformat("RC {}", pin.first->count);
  const QSizeF size(Canvas::width_of(count, 11, QFont::DemiBold), 14);
  const QPointF outwards(stride.x() / 2, pin.centre.y() < geometry.centre.y() ? -19 : 19);
  for (const QPointF centre :
       {place() + stride * (size.width() - 18) / 46, pin.centre + outwards}) {
    if (!claim({centre - QPointF(size.width(), size.height()) / 2, size})) continue;
    return scene.canvas.label(centre, count,
                              {scene.colour_of(*pin.first), 11, {}, QFont::DemiBold});
  }
}

/// Returns the room that the pins take.
std::vector<QRectF> paint_barriers(const RingScene& scene) {
  std::vector<Pin> pins;
  const RingPicture::Barrier* drawn = nullptr;
  std::vector<QRectF> taken;
  for (const RingPicture::Barrier& barrier : scene.ring.barriers) {
    // One that would be drawn over the last adds nothing.
    if (drawn == nullptr ||
        static_cast<double>(barrier.at - drawn->at) * scene.geometry.byte_width() > 1) {
      paint_barrier(scene, barrier);
      drawn = &barrier;
    }
    const QPointF centre =
        scene.geometry.point(scene.geometry.turn_of(barrier.at), scene.geometry.outer + 18);
    auto pin = std::ranges::find_if(pins, [&](const Pin& other) {
      return QLineF(other.centre, centre).length() < least_pin_spacing;
    });
    if (pin == pins.end()) {
      pin = pins.insert(pin, {centre, &barrier});
      taken.push_back(square_at(centre));
    }
    ++pin->barriers;
    pin->readers.insert(pin->readers.end(), barrier.readers.begin(), barrier.readers.end());
  }
  for (const Pin& pin : pins) paint_pin(scene, pin, taken);
  return taken;
}

void paint_ends(const RingScene& scene, const std::vector<QRectF>& pins) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  const auto mark = [&](const char* name, std::uint64_t offset, double nudge, const char* meaning) {
    const RingGeometry& shape = scene.geometry;
    const double turn = shape.turn_of(offset);
    const auto pen = scene.emphasis_of(name);
    const QColor colour = pen ? pen->color() : theme.text;
    const QPointF place = shape.point(turn + nudge, shape.inner - 26);
    scene.canvas.arrow(shape.point(turn, shape.inner - 13), shape.point(turn, shape.inner - 2),
                       colour);
    scene.canvas.label(place, name, {colour, 11, {}, QFont::DemiBold});
    scene.canvas.hint(
        QRectF(place - QPointF(18, 10), QSizeF(36, 20)),
        [&] { return qformat("Offset {}. {}", grouped(offset), meaning); }, name);
  };
  // When they are close, their names are pushed apart.
  const double used =
      static_cast<double>(ring.tail - ring.head) / static_cast<double>(ring.capacity);
  const double room = 5.2 / std::max(geometry.inner - 23, 20.0);
  const double nudge =
      used < 0.5 ? -std::max(0.0, room - used) / 2 : std::max(0.0, room - (1 - used)) / 2;
  mark("head", ring.head, nudge, "The oldest byte that is kept. Only the writer moves it.");
  mark("tail", ring.tail, -nudge, "The newest reader count. Readers may read up to here.");

  canvas.line(geometry.point(0, geometry.outer), geometry.point(0, geometry.outer + 7),
              QPen(theme.muted, 1.5));
  canvas.hint(QRectF(geometry.point(0, geometry.outer + 10) - QPointF(8, 0), QSizeF(16, 12)),
              "The wrap: index 0 of the buffer. Offsets go on growing past it.");
  const QRectF name(geometry.point(0, geometry.outer + 22) - QPointF(14, 0), QSizeF(28, 14));
  if (std::ranges::none_of(pins, [&](const QRectF& pin) { return pin.intersects(name); })) {
    canvas.label(name.center(), "wrap", {theme.muted, 10});
  }
}

void paint_trouble(const RingScene& scene) {
  const auto& [canvas, geometry, frame, ring] = scene;
  if (ring.dropping) {
    const QPainterPath lost = geometry.sector(ring.tail + 1, ring.dropping->size + 2,
                                              geometry.outer + 2, geometry.outer + 7);
    canvas.shape(lost, faded(canvas.theme.bad, 0.55F), QPen(canvas.theme.bad, 1, Qt::DashLine));
    canvas.hint(lost, "The room that the dropped message needed.");
  }
  const std::optional<Label> broken = frame.violation ? frame.violation->place : std::nullopt;
  for (const auto& label :
       {frame.last_step ? std::optional(frame.last_step->variable) : std::nullopt, broken}) {
    if (!label || std::string_view(label->name) != "count") continue;
    const double radius = std::max(9.0, std::min(geometry.byte_width(), 16.0));
    const QPointF at = geometry.point(geometry.turn_of(label->index), geometry.middle());
    canvas.box({at - QPointF(radius, radius), at + QPointF(radius, radius)}, Qt::NoBrush,
               scene.emphasis_of("count", label->index).value_or(QPen()), radius);
  }
}

void paint_totals(const RingScene& scene) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  const bool roomy = geometry.inner > 80;
  const auto row = [&](double dy) { return scene.geometry.centre + QPointF(0, dy); };
  canvas.label(row(-17), bytes_text(ring.used()), {theme.text, roomy ? 19 : 15, {}, QFont::Bold});
  canvas.label(row(1), "of " + bytes_text(ring.capacity), {theme.muted, 12});
  const std::uint64_t dropped = ring.totals.dropped;
  if (dropped > 0) {
    canvas.label(row(19), short_number(static_cast<double>(dropped)) + " dropped",
                 {ring.dropping ? theme.bad : theme.muted,
                  12,
                  {},
                  ring.dropping ? QFont::Bold : QFont::Normal});
  }
}

}  // namespace

void paint_band(const RingScene& scene) {
  paint_records(scene);
  paint_ends(scene, paint_barriers(scene));
  paint_trouble(scene);
  paint_totals(scene);
}

}  // namespace ringside::ui
