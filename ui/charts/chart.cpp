#include "ui/charts/chart.hpp"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>
#include <QToolTip>
#include <cmath>

#include "ui/panels/card.hpp"
#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

namespace {

constexpr double reach_of_a_click = 14;
constexpr double key_height = 17;

/// The least of 1, 2 and 5 times a power of ten that is not below `value`.
double round_up(double value) {
  const double power = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value) return factor * power;
  }
  return 10 * power;
}

/// Category axes are used throughout, as only they take any text for a label.
void relabel(QCategoryAxis& axis, double from, double to,
             const QList<std::pair<double, QString>>& labels) {
  QStringList texts;
  for (const auto& label : labels) texts << label.second;
  if (texts != axis.categoriesLabels()) {
    for (const QString& old : axis.categoriesLabels()) axis.remove(old);
    axis.setStartValue(from - 1);
    for (const auto& [value, text] : labels) axis.append(text, value);
  }
  axis.setRange(from, to);
}

}  // namespace

class Chart::Plot final : public QChartView {
 public:
  explicit Plot(Chart& owner) : owner_(owner) {
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setViewportUpdateMode(FullViewportUpdate);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setBackgroundVisible(false);
    chart()->legend()->hide();
    chart()->addAxis(x_, Qt::AlignBottom);
    chart()->addAxis(y_, Qt::AlignLeft);
    x_->setGridLineVisible(false);
    for (QCategoryAxis* axis : {x_, y_}) {
      axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
      axis->setLabelsFont(text_font(11));
      axis->setTruncateLabels(false);
      axis->setLineVisible(false);
    }
  }

  void refresh() {
    const Theme& theme = Theme::current();
    setBackgroundBrush(theme.card);
    y_->setGridLineColor(theme.control);
    for (QCategoryAxis* axis : {x_, y_}) axis->setLabelsColor(theme.muted);
    place_plot();
    fit_axes();
    const std::vector<Curve>& curves = owner_.curves_;
    while (lines_.size() < curves.size()) {
      QLineSeries* line = lines_.emplace_back(new QLineSeries);
      chart()->addSeries(line);
      line->attachAxis(x_);
      line->attachAxis(y_);
    }
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      QList<QPointF> points = i < curves.size() ? curves[i].points : QList<QPointF>();
      for (QPointF& point : points) point.setY(plotted(point.y()));
      if (i < curves.size()) lines_[i]->setPen(QPen(curves[i].colour, 1.8, curves[i].style));
      lines_[i]->replace(points);
    }
    viewport()->update();
  }

  [[nodiscard]] QPointF position_of(QPointF value) const {
    const QRectF area = chart()->plotArea();
    return {
        area.left() + area.width() * (value.x() - x_->min()) / (x_->max() - x_->min()),
        area.bottom() - area.height() * (plotted(value.y()) - y_->min()) / (y_->max() - y_->min())};
  }

 private:
  [[nodiscard]] double plotted(double y) const {
    return owner_.axes_.logarithmic ? std::log10(std::max(y, 1.0)) : y;
  }

  void fit_axes() {
    const Axes& axes = owner_.axes_;
    double lowest = INFINITY;
    double highest = 1;
    for (const Curve& curve : owner_.curves_) {
      for (qsizetype i = 0; i < curve.points.size(); ++i) {
        const auto [least, most] =
            curve.spread.value(i, {curve.points[i].y(), curve.points[i].y()});
        lowest = std::min(lowest, least);
        highest = std::max(highest, most);
      }
    }
    QList<std::pair<double, QString>> labels;
    if (axes.logarithmic) {
      const int first = static_cast<int>(plotted(std::min(lowest, highest)));
      const int last = std::max(first + 1, static_cast<int>(std::ceil(plotted(highest))));
      for (int power = first; power <= last; ++power)
        labels.emplace_back(power, short_number(std::pow(10, power)));
    } else {
      for (const double share : {0.0, 0.5, 1.0})
        labels.emplace_back(share * round_up(highest), short_number(share * round_up(highest)));
    }
    // A hair beyond, or rounding hides the outermost labels.
    const double hair = (labels.back().first - labels.front().first) / 100;
    relabel(*y_, labels.front().first - hair, labels.back().first + hair, labels);
    labels.clear();
    for (const QString& name : axes.categories) labels.emplace_back(labels.size(), name);
    relabel(*x_, axes.left, axes.right, labels);
  }

  /// Where each key goes. They flow from left to right, and on to further lines.
  [[nodiscard]] std::vector<std::pair<const Curve*, QRectF>> keys() const {
    std::vector<std::pair<const Curve*, QRectF>> placed;
    QPointF corner;
    for (const Curve& curve : owner_.curves_) {
      if (curve.name.isEmpty()) continue;
      const double width = 16 + Canvas::width_of(curve.name, 11);
      if (corner.x() > 0 && corner.x() + width > this->width())
        corner = {0, corner.y() + key_height};
      placed.emplace_back(&curve, QRectF(corner, QSizeF(width, key_height)));
      corner.rx() += width + 9;
    }
    return placed;
  }

  void place_plot() {
    const auto placed = keys();
    const double top = (placed.empty() ? key_height : placed.back().second.bottom()) + 8;
    const double bottom = owner_.axes_.categories.isEmpty() ? 8 : 26;
    const QRectF area = QRectF(0, 0, width(), height()).adjusted(42, top, -4, -bottom);
    if (area == chart()->plotArea()) return;
    chart()->setPlotArea(area);
    // That moves the curves, and leaves the axes where they were.
    chart()->layout()->invalidate();
    chart()->layout()->activate();
  }

  void resizeEvent(QResizeEvent* event) override {
    QChartView::resizeEvent(event);
    place_plot();
  }

  void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override {
    Canvas canvas(*painter, Theme::current());
    for (const auto& [curve, area] : keys()) {
      canvas.line({area.left(), area.center().y()}, {area.left() + 11, area.center().y()},
                  QPen(curve->colour, 2.5, curve->style));
      canvas.text(area.adjusted(16, 0, 0, 0), curve->name, {canvas.theme.text, 11, Qt::AlignLeft});
    }
    if (const auto& mark = owner_.axes_.mark) {
      const double x = position_of({mark->first, 0}).x();
      const QRectF plot = chart()->plotArea();
      canvas.line({x, plot.top()}, {x, plot.bottom()}, QPen(canvas.theme.muted, 1, Qt::DashLine));
      canvas.text({x + 5, plot.top() + 2, 150, 16}, mark->second,
                  {canvas.theme.muted, 11, Qt::AlignLeft});
    }
    // Side by side, so that no bar hides another.
    const double gap = std::min(3.0, 14.0 / static_cast<double>(owner_.curves_.size() + 1));
    QPointF aside(-gap * static_cast<double>(owner_.curves_.size() + 1) / 2, 0);
    for (const Curve& curve : owner_.curves_) {
      aside.rx() += gap;
      for (qsizetype i = 0; i < curve.spread.size(); ++i) {
        const QPointF point = curve.points[i];
        canvas.line(position_of({point.x(), curve.spread[i].first}) + aside,
                    position_of({point.x(), curve.spread[i].second}) + aside,
                    QPen(faded(curve.colour, 0.6F), 2.5, Qt::SolidLine, Qt::RoundCap));
        canvas.box({position_of(point) - QPointF(4, 4), QSizeF(8, 8)}, curve.colour, Qt::NoPen, 4);
      }
    }
  }

  /// The curve and the index of the marked point that is nearest, if one is near.
  [[nodiscard]] std::optional<std::pair<int, int>> point_near(QPointF position) const {
    std::optional<std::pair<int, int>> nearest;
    double least = reach_of_a_click;
    for (int c = 0; const Curve& curve : owner_.curves_) {
      for (int i = 0; curve.opens && i < curve.spread.size(); ++i) {
        const double distance = QLineF(position, position_of(curve.points[i])).length();
        if (distance < least) nearest = {c, i};
        least = std::min(least, distance);
      }
      ++c;
    }
    return nearest;
  }

  void mousePressEvent(QMouseEvent* event) override {
    if (const auto near = point_near(event->position()))
      Q_EMIT owner_.point_clicked(near->first, near->second);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const auto near = point_near(event->position());
    viewport()->setCursor(near ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (!near) return QToolTip::hideText();
    const Curve& curve = owner_.curves_[static_cast<std::size_t>(near->first)];
    const auto [least, most] = curve.spread[near->second];
    QToolTip::showText(event->globalPosition().toPoint(),
                       plain_tooltip(qformat("{} (from {} to {}). Click to open it in Live.",
                                             short_number(curve.points[near->second].y()),
                                             short_number(least), short_number(most))));
  }

  Chart& owner_;
  QCategoryAxis* x_ = new QCategoryAxis;
  QCategoryAxis* y_ = new QCategoryAxis;
  std::vector<QLineSeries*> lines_;
};

Chart::Chart(const QString& name) : plot_(new Plot(*this)) {
  setAccessibleName(name);
  setMinimumSize(150, 70);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  tight<QVBoxLayout>(this)->addWidget(plot_);
  plot_->refresh();
}

void Chart::show_curves(const std::vector<Curve>& curves, const Axes& axes) {
  curves_ = curves;
  axes_ = axes;
  plot_->refresh();
}

QPoint Chart::position_of(QPointF value) const { return plot_->position_of(value).toPoint(); }

void Chart::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) plot_->refresh();
}

}  // namespace ringside::ui
