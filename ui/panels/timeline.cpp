#include "ui/panels/timeline.hpp"

#include <QMouseEvent>

#include "ui/panels/card.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

namespace {

constexpr double gutter = 28;
constexpr double least_lane = 18;
constexpr double most_lane = 44;
constexpr double name_height = 14;

void paint_span(Canvas& canvas, const Span& span, const QRectF& area, QColor colour) {
  const Theme& theme = canvas.theme;
  QColor ink = theme.text;
  switch (span.style) {
    case Span::Style::solid:
      canvas.box(area, colour, Qt::NoPen, 3);
      ink = Theme::ink_on(colour);
      break;
    case Span::Style::broken:
      canvas.box(area, theme.bad, Qt::NoPen, 3);
      ink = Theme::ink_on(theme.bad);
      break;
    case Span::Style::hollow: canvas.box(area, theme.card, QPen(colour, 1.2), 3); break;
    case Span::Style::waiting:
      canvas.box(area, theme.card, QPen(colour, 1, Qt::DotLine), 3);
      ink = theme.muted;
      break;
    case Span::Style::frozen:
      canvas.box(area, theme.card, QPen(theme.bad, 1, Qt::DashLine), 3);
      ink = theme.bad;
      break;
    case Span::Style::title: return canvas.text(area, span.text, {ink, 11, Qt::AlignLeft});
  }
  if (!span.text.isEmpty() && area.width() > 8 &&
      Canvas::width_of(span.text, 10) + 2 < area.width()) {
    canvas.label(area.center(), span.text, {ink, 10, {}, QFont::Medium});
  }
}

}  // namespace

Timeline::Timeline(Source source, double pixels_per_unit)
    : source_(std::move(source)), scale_(pixels_per_unit) {
  setObjectName("timeline");
  setAccessibleName("Timeline");
  setMinimumSize(160, 60);
  explain_points(*this, [this](QPoint at) {
    QString text;
    for (const Span& span : source_(left(), left() + units_on_view())) {
      if (area_of(span).value_or(QRectF()).contains(at))
        text = span.hint.isEmpty() ? span.text : span.hint;
    }
    return text;
  });
  setAttribute(Qt::WA_OpaquePaintEvent);
}

std::size_t Timeline::room() const {
  return static_cast<std::size_t>(std::max(1.0, height() / least_lane));
}

double Timeline::units_on_view() const { return (width() - gutter - 4) / scale_; }

double Timeline::x_of(double position) const { return gutter + (position - left()) * scale_; }

QPoint Timeline::point_of(double position) const { return {qRound(x_of(position)), height() / 2}; }

double Timeline::lane_height() const {
  return std::clamp(height() / std::max(1.0, static_cast<double>(lanes_.size())), least_lane,
                    most_lane);
}

void Timeline::show_lanes(std::vector<core::Identity> lanes, double cursor, double end) {
  lanes_ = std::move(lanes);
  cursor_ = cursor;
  end_ = end;
  const double span = units_on_view();
  const double ahead = std::min(end - cursor, span / 5);
  left_ =
      std::clamp(left_, cursor + ahead - span, std::max(cursor - span / 5, cursor + ahead - span));
  left_ = std::clamp(left_, 0.0, std::max(0.0, end - span));
  update();
}

std::optional<QRectF> Timeline::area_of(const Span& span) const {
  const auto lane = std::ranges::find(lanes_, span.thread, &core::Identity::id);
  if (lane == lanes_.end()) return std::nullopt;
  const double top = lane_height() * static_cast<double>(lane - lanes_.begin());
  const double from = std::max(gutter, x_of(span.from));
  const double to = std::min<double>(width() - 2, x_of(span.to));
  if (to <= from || top + lane_height() > height() + 1) return std::nullopt;
  // A tall lane has its operations' names above their steps.
  const double above = lane_height() >= 34 ? name_height : 0;
  if (span.style == Span::Style::title)
    return above > 0 ? std::optional(QRectF(from + 1, top, to - from, above)) : std::nullopt;
  const double inset = to - from > 6 ? 1 : 0;
  return QRectF(from + inset, top + above + 2, to - from - 2 * inset, lane_height() - above - 5);
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  QPainter painter(this);
  painter.fillRect(rect(), theme.card);
  Canvas canvas(painter, theme);
  for (const core::Identity& lane : lanes_) {
    const auto area = area_of({lane.id, left(), left() + units_on_view(), Span::Style::solid});
    if (!area) break;
    canvas.line({gutter, area->center().y()}, {area->right(), area->center().y()},
                QPen(theme.control));
    canvas.badge({11, area->center().y()}, lane, std::min(11.0, lane_height() / 2 - 1));
  }
  const std::vector<Span> spans = source_(left(), left() + units_on_view());
  const bool has_shade = std::ranges::any_of(spans, &Span::is_shaded);
  for (const Span& span : spans) {
    if (const auto area = area_of(span); area && span.is_shaded)
      canvas.box(area->adjusted(-1, -3, 1, 5), faded(theme.good, 0.55F), Qt::NoPen, 0);
  }
  for (const Span& span : spans) {
    const auto area = area_of(span);
    if (!area) continue;
    const bool is_unordered = has_shade && !span.is_shaded && span.style != Span::Style::title;
    painter.setOpacity(span.from >= cursor_ ? 0.35 : is_unordered ? 0.6 : 1);
    const int colour = std::ranges::find(lanes_, span.thread, &core::Identity::id)->colour;
    paint_span(canvas, span, *area, theme.thread(colour));
    if (span.from < cursor_) painter.setOpacity(1);
    if (span.is_stale)
      canvas.box(area->adjusted(-1, -1, 1, 1), Qt::NoBrush, QPen(theme.bad, 2, Qt::DashLine), 4);
    if (span.is_pointed_at)
      canvas.box(area->adjusted(-2, -2, 2, 2), Qt::NoBrush, QPen(theme.changed, 2.5), 5);
  }
  painter.setOpacity(1);
  painter.setClipRect(QRectF(gutter, 0, width(), height()));
  for (const Span& span : spans) {
    if (span.from < cursor_) paint_arrows(canvas, span);
  }
  painter.setClipping(false);
  if (x_of(cursor_) >= gutter)
    canvas.line({x_of(cursor_), 0}, {x_of(cursor_), 1.0 * height()}, QPen(theme.text, 1.5));
}

void Timeline::paint_arrows(Canvas& canvas, const Span& span) const {
  const std::optional<QRectF> end = area_of(span);
  for (const Span::Arrow& arrow : span.arrows) {
    // Its own lane's place is asked for here, as the step may lie out of view.
    const std::optional<QRectF> lane =
        area_of({arrow.thread, span.from, span.to, Span::Style::solid});
    if (!end || !lane) continue;
    const bool goes_down = lane->top() < end->top();
    const QPointF from(x_of(arrow.from + 0.5), goes_down ? lane->bottom() : lane->top());
    const QPointF to(end->center().x(), goes_down ? end->top() : end->bottom());
    if (arrow.synchronises) {
      canvas.arrow(from, to, canvas.theme.text);
    } else {
      canvas.line(from, to, QPen(canvas.theme.muted, 1.2, Qt::DashLine));
      canvas.box(QRectF(to, QSizeF()).adjusted(-2.5, -2.5, 2.5, 2.5), canvas.theme.muted, Qt::NoPen,
                 2.5);
    }
  }
}

void Timeline::mousePressEvent(QMouseEvent* event) {
  left_ = left();
  follow_cursor();
  Q_EMIT clicked(left_ + (event->position().x() - gutter) / scale_);
}

void Timeline::wheelEvent(QWheelEvent* event) {
  const double turned = (event->angleDelta().y() + event->angleDelta().x()) / 120.0;
  const double last = std::max(0.0, end_ - units_on_view());
  looking_at_ = std::clamp(left() - turned * units_on_view() / 8, 0.0, last);
  if (looking_at_ == last && cursor_ >= last) follow_cursor();
  update();
}

}  // namespace ringside::ui
