#pragma once

#include <chrono>
#include <ranges>
#include <string>
#include <vector>

#include "model/scenario.hpp"

namespace ringside::core {

/// A parameter, and the values to try.
struct Axis {
  std::string parameter;
  std::vector<std::string> values;

  /// From "KEY=1,2,4". Throws BadInput.
  [[nodiscard]] static Axis parse(const std::string& text);
};

/// Over the repeats of one measurement.
struct Spread {
  double least = 0;
  double median = 0;
  double most = 0;

  [[nodiscard]] static Spread of(std::vector<double> values);
};

struct Timings {
  std::vector<Timing> repeats;

  [[nodiscard]] Spread spread_of(auto figure) const {
    return Spread::of({std::from_range, repeats | std::views::transform(figure)});
  }
  [[nodiscard]] Spread throughput() const { return spread_of(&Timing::throughput); }
  [[nodiscard]] Spread p50() const { return spread_of(&Timing::p50_ns); }
  [[nodiscard]] Spread p99() const { return spread_of(&Timing::p99_ns); }
  /// Of all attempts.
  [[nodiscard]] double share_refused() const;
};

/// Times every combination of some parameters' values, beside a plain mutex.
class Sweep {
 public:
  static constexpr std::size_t most_points = 1000;

  struct Point {
    Scenario scenario;
    std::vector<std::string> values;  ///< One for each axis.
    std::size_t baseline;             ///< Points that differ only in the variant share one.
    Timings timings{};
  };
  struct Effort {
    std::size_t repeats = 5;
    std::chrono::nanoseconds trial = std::chrono::milliseconds(100);
  };

  /// Every combination is checked before any is run. Throws BadInput.
  Sweep(const Scenario& base, std::vector<Axis> axes, Effort effort);

  /// Runs the next trial. It goes round all the points before it repeats one, so that a slow spell
  /// of the machine falls on them alike. Throws WrongResult or engine::NoThread.
  void advance();
  [[nodiscard]] std::size_t trials_done() const { return done_; }
  [[nodiscard]] std::size_t trials() const {
    return effort_.repeats * (points_.size() + baselines_.size());
  }
  [[nodiscard]] bool is_done() const { return done_ == trials(); }
  [[nodiscard]] double seconds_left() const;

  [[nodiscard]] const Structure& structure() const { return *points_.front().scenario.structure; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] const Timings& baseline_of(const Point& point) const {
    return baselines_[point.baseline].timings;
  }
  /// "scheme=2, setters=4".
  [[nodiscard]] std::string name_of(const Point& point) const;

  /// Which correct setting was best, or that the difference is within the noise.
  [[nodiscard]] std::string conclusion() const;

 private:
  struct Baseline {
    std::vector<std::string> values;
    std::size_t point;
    Timings timings{};
  };

  void add_points(const Scenario& scenario, const std::vector<std::string>& values);
  [[nodiscard]] std::string conclusion_from(std::vector<const Point*> ranking) const;

  std::vector<Axis> axes_;
  Effort effort_;
  std::vector<Point> points_;
  std::vector<Baseline> baselines_;
  std::size_t done_ = 0;
  std::chrono::duration<double> spent_{};
};

/// Every variant, by 1, 2 and 4 threads.
[[nodiscard]] std::vector<Axis> usual_axes(const Structure& structure);
[[nodiscard]] std::int64_t threads_in(const Scenario& scenario);
[[nodiscard]] unsigned cores();

/// One row for each point.
[[nodiscard]] std::string to_csv(const std::vector<Sweep>& sweeps);
[[nodiscard]] std::string to_json(const std::vector<Sweep>& sweeps);

}  // namespace ringside::core
