#pragma once

#include <QPainterPath>
#include <QRectF>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>

namespace ringside::ui {

/// Where a ring's bytes lie on the screen: index 0 at the top, and clockwise from there.
struct RingGeometry {
  static constexpr double full_turn = 2 * std::numbers::pi;
  static constexpr double room_for_pins = 36;

  RingGeometry(QSizeF size, std::uint64_t ring_capacity)
      : capacity(ring_capacity),
        strip(0, size.height() - 66, size.width(), 46),
        legend(0, size.height() - 18, size.width(), 18) {
    const double side_width = std::clamp(size.width() * 0.3, 150.0, 220.0);
    side = {size.width() - side_width, 4, side_width, strip.top() - 8};
    const QRectF room(0, 0, side.left() - 8, strip.top());
    centre = room.center();
    outer = std::max(30.0, std::min(room.width() - 40, room.height()) / 2 - room_for_pins);
    inner = outer * 0.74;
  }

  /// For a band that has the area to itself.
  [[nodiscard]] static RingGeometry band_in(const QRectF& area, std::uint64_t capacity) {
    RingGeometry geometry(area.size(), capacity);
    geometry.centre = area.center();
    geometry.outer = std::max(30.0, std::min(area.width(), area.height()) / 2 - room_for_pins + 6);
    geometry.inner = geometry.outer * 0.74;
    geometry.side = {area.topRight(), QSizeF()};
    geometry.strip = {area.bottomLeft(), QSizeF()};
    return geometry;
  }

  /// In turns, from 0 up to 1. `into` is how far into the byte.
  [[nodiscard]] double turn_of(std::uint64_t offset, double into = 0.5) const {
    return (static_cast<double>(offset % capacity) + into) / static_cast<double>(capacity);
  }

  [[nodiscard]] QPointF point(double turn, double radius) const {
    return centre + radius * QPointF(std::sin(turn * full_turn), -std::cos(turn * full_turn));
  }

  /// The band over `bytes` bytes from `offset`.
  [[nodiscard]] QPainterPath sector(std::uint64_t offset, std::uint64_t bytes) const {
    return sector(offset, bytes, inner, outer);
  }
  [[nodiscard]] QPainterPath sector(std::uint64_t offset, std::uint64_t bytes, double from_radius,
                                    double to_radius) const {
    const auto circle = [this](double radius) {
      return QRectF(centre - QPointF(radius, radius), centre + QPointF(radius, radius));
    };
    // Qt's angles are in degrees, anticlockwise from three o'clock.
    const double begin = 90 - 360 * turn_of(offset, 0);
    const double sweep =
        -360 * std::min(1.0, static_cast<double>(bytes) / static_cast<double>(capacity));
    QPainterPath path;
    path.arcMoveTo(circle(to_radius), begin);
    path.arcTo(circle(to_radius), begin, sweep);
    path.arcTo(circle(from_radius), begin + sweep, -sweep);
    path.closeSubpath();
    return path;
  }

  /// The length of one byte along the middle of the band.
  [[nodiscard]] double byte_width() const {
    return full_turn * middle() / static_cast<double>(capacity);
  }

  [[nodiscard]] double middle() const { return (inner + outer) / 2; }
  /// The index in the buffer under a point of the band.
  [[nodiscard]] std::optional<std::uint64_t> index_at(QPointF where) const {
    const QPointF from_centre = where - centre;
    const double radius = std::hypot(from_centre.x(), from_centre.y());
    if (radius < inner || radius > outer) return std::nullopt;
    const double turn = std::fmod(std::atan2(from_centre.x(), -from_centre.y()) / full_turn + 1, 1);
    return std::min(capacity - 1, static_cast<std::uint64_t>(turn * static_cast<double>(capacity)));
  }

  static constexpr double cell_width = 15;
  [[nodiscard]] std::uint64_t strip_cells() const {
    return static_cast<std::uint64_t>(std::max(1.0, strip.width() / cell_width));
  }

  std::uint64_t capacity;
  QPointF centre;
  double outer;
  double inner;
  QRectF side;   ///< For the readers' lags and the guard.
  QRectF strip;  ///< For the bytes in close-up.
  QRectF legend;
};

}  // namespace ringside::ui
