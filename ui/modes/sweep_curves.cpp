#include "ui/modes/sweep_curves.hpp"

#include <map>
#include <set>

#include "model/wording.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Sweep;

namespace {

core::Spread figure_in(const core::Timings& timings, Figure figure) {
  switch (figure) {
    case Figure::throughput: return timings.throughput();
    case Figure::p50: return timings.p50();
    case Figure::p99: return timings.p99();
    case Figure::dropped: break;
  }
  const double percent = 100 * timings.share_refused();
  return {percent, percent, percent};
}

}  // namespace

SweepCurves::SweepCurves(const std::vector<Sweep>& sweeps, Figure figure, const Theme& theme) {
  if (sweeps.empty()) return;
  const std::string& along = sweeps.back().axes().back().parameter;
  std::vector<const Sweep*> shown;
  std::set<std::int64_t> values;
  for (const Sweep& sweep : sweeps) {
    if (sweep.axes().back().parameter != along) continue;
    shown.push_back(&sweep);
    for (const Sweep::Point& point : sweep.points()) values.insert(std::stoll(point.values.back()));
  }
  columns_.assign(values.begin(), values.end());
  for (const std::int64_t value : columns_) axes.categories << QString::number(value);
  axes.left = -0.35;
  axes.right = static_cast<double>(columns_.size()) - 0.65;
  axes.logarithmic = figure == Figure::p50 || figure == Figure::p99;
  mark_cores(sweeps.back());
  for (const Sweep* sweep : shown) add(*sweep, figure, theme, sweep == shown.back());
}

/// Where the threads, counted together, come to the number of cores.
void SweepCurves::mark_cores(const Sweep& sweep) {
  if (sweep.structure().role_counted_by(sweep.axes().back().parameter) == nullptr) return;
  const Sweep::Point& point = sweep.points().front();
  const std::int64_t fitting =
      core::cores() - (threads_in(point.scenario) - std::stoll(point.values.back()));
  const auto column = std::ranges::lower_bound(columns_, fitting);
  const double between = column != columns_.end() && *column == fitting ? 0 : 0.5;
  const double x =
      std::clamp(static_cast<double>(column - columns_.begin()) - between, axes.left, axes.right);
  axes.mark = {x, "all threads = " + qt(core::counted(core::cores(), "core"))};
}

void SweepCurves::add(const Sweep& sweep, Figure figure, const Theme& theme, bool is_present) {
  std::map<QString, std::size_t> by_name;
  int colours = 0;
  const auto curve_named = [&](const QString& name, bool is_mutex) {
    if (by_name.emplace(name, curves.size()).second) {
      const QColor colour = is_mutex ? theme.muted : theme.thread(++colours);
      curves.push_back({is_present ? name : "",
                        is_present ? colour : faded(colour, 0.3F),
                        {},
                        is_mutex ? Qt::DashLine : Qt::SolidLine});
      scenarios.emplace_back();
    }
    return by_name[name];
  };
  std::vector<const Sweep::Point*> points;
  for (const Sweep::Point& point : sweep.points()) points.push_back(&point);
  std::ranges::stable_sort(
      points, {}, [](const Sweep::Point* point) { return std::stoll(point->values.back()); });
  const auto& axes_of = sweep.axes();
  const auto second_value = [&](const Sweep::Point& point) {
    return axes_of.size() > 2 ? qt(", " + axes_of[1].parameter + " " + point.values[1]) : "";
  };
  for (const Sweep::Point* point : points) {
    const QString variant = qt(axes_of[0].parameter + " " + point->values[0]);
    add_point(curve_named(variant + second_value(*point), false), *point, point->timings, figure);
  }
  std::set<std::size_t> baselines;
  for (const Sweep::Point* point : points) {
    if (!baselines.insert(point->baseline).second) continue;
    const std::size_t curve = curve_named("plain mutex" + second_value(*point), true);
    add_point(curve, *point, sweep.baseline_of(*point), figure);
    curves[curve].opens = false;  // Live has no such thing to show.
  }
}

void SweepCurves::add_point(std::size_t curve, const Sweep::Point& point,
                            const core::Timings& timings, Figure figure) {
  if (timings.repeats.empty()) return;
  const core::Spread spread = figure_in(timings, figure);
  const auto column =
      std::ranges::lower_bound(columns_, std::stoll(point.values.back())) - columns_.begin();
  curves[curve].points.emplace_back(static_cast<double>(column), spread.median);
  curves[curve].spread.emplace_back(spread.least, spread.most);
  scenarios[curve].push_back(&point.scenario);
}

}  // namespace ringside::ui
