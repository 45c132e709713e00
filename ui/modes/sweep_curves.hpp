#pragma once

#include <cstdint>
#include <vector>

#include "modes/measure/sweep.hpp"
#include "ui/charts/chart.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

enum class Figure : std::uint8_t { throughput, p50, p99, dropped };

/// One figure of some sweeps, ready to chart. The last sweep is the present one. Earlier ones along
/// the same parameter are drawn faintly.
struct SweepCurves {
  SweepCurves(const std::vector<core::Sweep>& sweeps, Figure figure, const Theme& theme);

  std::vector<Curve> curves;
  Chart::Axes axes;
  /// What was run for each point of each curve.
  std::vector<std::vector<const core::Scenario*>> scenarios;

 private:
  void add(const core::Sweep& sweep, Figure figure, const Theme& theme, bool is_present);
  void add_point(std::size_t curve, const core::Sweep::Point& point, const core::Timings& timings,
                 Figure figure);
  void mark_cores(const core::Sweep& sweep);

  std::vector<std::int64_t> columns_;
};

}  // namespace ringside::ui
