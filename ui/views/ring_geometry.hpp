#pragma once

#include <QPainterPath>
#include <QRectF>
#include <cstdint>
#include <optional>

namespace ringside::ui {

/// Where a ring's bytes lie on the screen: index 0 at the top, and clockwise from there.
struct RingGeometry {
  RingGeometry(QSizeF size, std::uint64_t ring_capacity);

  /// For a band that has the area to itself.
  [[nodiscard]] static RingGeometry band_in(const QRectF& area, std::uint64_t capacity);

  /// In turns, from 0 up to 1. `into` is how far into the byte.
  [[nodiscard]] double turn_of(std::uint64_t offset, double into = 0.5) const;
  [[nodiscard]] QPointF point(double turn, double radius) const;
  /// The band over `bytes` bytes from `offset`.
  [[nodiscard]] QPainterPath sector(std::uint64_t offset, std::uint64_t bytes) const;
  [[nodiscard]] QPainterPath sector(std::uint64_t offset, std::uint64_t bytes, double from_radius,
                                    double to_radius) const;
  /// The length of one byte along the middle of the band.
  [[nodiscard]] double byte_width() const;
  [[nodiscard]] double middle() const { return (inner + outer) / 2; }
  /// The index in the buffer under a point of the band.
  [[nodiscard]] std::optional<std::uint64_t> index_at(QPointF where) const;

  static constexpr double cell_width = 15;
  [[nodiscard]] std::uint64_t strip_cells() const;

  std::uint64_t capacity;
  QPointF centre;
  double outer;
  double inner;
  QRectF side;   ///< For the readers' lags and the guard.
  QRectF strip;  ///< For the bytes in close-up.
  QRectF legend;
};

}  // namespace ringside::ui
