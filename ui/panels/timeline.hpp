#pragma once

#include <QWidget>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/frame.hpp"

namespace ringside::ui {

class Canvas;

/// A stretch of one thread's lane. Its unit is seconds or steps.
struct Span {
  enum class Style : std::uint8_t { solid, hollow, waiting, frozen, broken, title };

  core::ThreadId thread;
  double from;
  double to;
  Style style;
  QString text{};
  QString hint{};

  /// From an earlier step, whose store this one read or whose lock it took.
  struct Arrow {
    core::ThreadId thread;
    double from;
    bool synchronises;
  };
  std::vector<Arrow> arrows{};
  bool is_stale = false;
  bool is_shaded = false;  ///< It happens before the step at the cursor.
  bool is_pointed_at = false;
};

/// A lane for each thread. It asks its source only for the part that is on view.
class Timeline final : public QWidget {
  Q_OBJECT

 public:
  using Source = std::function<std::vector<Span>(double from, double to)>;

  Timeline(Source source, double pixels_per_unit);

  void set_scale(double pixels_per_unit) { scale_ = pixels_per_unit; }
  /// Keeps the cursor in view, unless the user has turned to look back.
  void show_lanes(std::vector<core::Identity> lanes, double cursor, double end);
  void follow_cursor() { looking_at_.reset(); }
  /// How many lanes there is room for.
  [[nodiscard]] std::size_t room() const;
  [[nodiscard]] QPoint point_of(double position) const;

 Q_SIGNALS:
  void clicked(double position);

 private:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  void paint_arrows(Canvas& canvas, const Span& span) const;
  [[nodiscard]] double units_on_view() const;
  [[nodiscard]] double left() const { return looking_at_.value_or(left_); }
  [[nodiscard]] double x_of(double position) const;
  [[nodiscard]] double lane_height() const;
  [[nodiscard]] std::optional<QRectF> area_of(const Span& span) const;

  Source source_;
  double scale_;
  std::vector<core::Identity> lanes_;
  double cursor_ = 0;
  double end_ = 0;
  double left_ = 0;
  std::optional<double> looking_at_;
};

}  // namespace ringside::ui
