#pragma once

#include <deque>
#include <map>
#include <vector>

#include "model/frame.hpp"
#include "model/structure.hpp"
#include "ui/charts/chart.hpp"
#include "ui/panels/timeline.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

/// What the frames of a live run have shown lately, for the timeline and the charts.
class LiveHistory {
 public:
  static constexpr double charted_seconds = 30;

  /// Returns whether the charts have a new point.
  bool add(const core::Frame& frame, const std::vector<core::Identity>& lanes);

  [[nodiscard]] std::vector<Span> spans(double from, double to) const;
  /// Each is averaged over the last `smoothing` seconds.
  [[nodiscard]] std::vector<Curve> rates(const core::Structure& structure, const Theme& theme,
                                         double smoothing) const;
  [[nodiscard]] std::vector<Curve> gauges(const Theme& theme) const;

 private:
  struct Level {
    QString name;
    int colour;
    double value;
  };
  struct Sample {
    double seconds;
    std::vector<core::Counter> counters;
    std::vector<Level> levels;
  };
  struct Lane {
    std::deque<Span> spans;
    std::uint64_t operations = 0;
  };

  void extend_lane(const core::ThreadView& thread, double now);
  [[nodiscard]] static std::vector<Level> levels_in(const core::Frame& frame);

  std::map<core::ThreadId, Lane> lanes_;
  std::deque<Sample> samples_;
  double seconds_ = 0;
};

}  // namespace ringside::ui
