#pragma once

#include <QColor>
#include <QList>
#include <QPointF>
#include <QWidget>
#include <optional>
#include <vector>

namespace ringside::ui {

struct Curve {
  QString name;
  QColor colour;
  QList<QPointF> points;
  Qt::PenStyle style = Qt::SolidLine;
  /// For each point, the least and the most that was seen. If there are any, the points are marked.
  QList<std::pair<double, double>> spread{};
  bool opens = true;  ///< Whether a marked point can be clicked.
};

/// A line chart. It is the only user of Qt Charts, so that nothing else depends on that module.
class Chart final : public QWidget {
  Q_OBJECT

 public:
  struct Axes {
    double left = 0;
    double right = 1;
    QStringList categories{};  ///< If there are any, they name x = 0, 1, 2 and so on.
    bool logarithmic = false;
    std::optional<std::pair<double, QString>> mark{};  ///< A named vertical line.
  };

  explicit Chart(const QString& name);

  /// A curve with no name has no key.
  void show_curves(const std::vector<Curve>& curves, const Axes& axes);
  [[nodiscard]] const std::vector<Curve>& curves() const { return curves_; }
  [[nodiscard]] QPoint position_of(QPointF value) const;

 Q_SIGNALS:
  void point_clicked(int curve, int point);

 private:
  class Plot;

  void changeEvent(QEvent* event) override;

  Plot* plot_;
  std::vector<Curve> curves_;
  Axes axes_;
};

}  // namespace ringside::ui
