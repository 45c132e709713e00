#include "modes/measure/sweep.hpp"

#include <sched.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "model/bad_input.hpp"
#include "model/wording.hpp"

namespace ringside::core {

constexpr std::string_view sweep_origin = "--sweep";

Axis Axis::parse(const std::string& text) {
  const auto equals = text.find('=');
  Axis axis{normalised(text.substr(0, equals)), {}};
  if (equals != std::string::npos) {
    for (const auto part : std::views::split(std::string_view(text).substr(equals + 1), ',')) {
      const std::string value = normalised({part.begin(), part.end()});
      const std::size_t space = value.rfind(' ');
      if (space != std::string::npos &&
          value.find_first_not_of("0123456789", space + 1) == std::string::npos) {
        throw BadInput(sweep_origin, "put commas between the values in {}", in_quotes(value));
      }
      if (!value.empty()) axis.values.push_back(value);
    }
  }
  if (axis.values.empty())
    throw BadInput(sweep_origin, "expected KEY=1,2,4, not {}", in_quotes(text));
  return axis;
}

Spread Spread::of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return {values.front(), (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2,
          values.back()};
}

double Timings::share_refused() const {
  double refused = 0;
  double attempts = 0;
  for (const Timing& timing : repeats) {
    refused += static_cast<double>(timing.refusals);
    attempts += static_cast<double>(timing.refusals + timing.operations);
  }
  return refused == 0 ? 0 : refused / attempts;
}

Sweep::Sweep(const Scenario& base, std::vector<Axis> axes, Effort effort)
    : axes_(std::move(axes)), effort_(effort) {
  if (base.has_scripts())
    throw BadInput(base.name, "only roles can be measured, and this scenario has scripts");
  if (base.flaw != nullptr || std::ranges::count(axes_, "flaw", &Axis::parameter) > 0)
    throw BadInput(base.name, "only the correct library is measured, so the flaw must be none");
  std::size_t count = 1;
  for (const Axis& axis : axes_) {
    if (std::ranges::count(axes_, axis.parameter, &Axis::parameter) > 1) {
      throw BadInput(sweep_origin, "{} is swept twice", in_quotes(axis.parameter));
    }
    if (const Parameter* swept = base.structure->parameter(axis.parameter);
        swept != nullptr && !swept->is_measured) {
      throw BadInput(sweep_origin, "{} has no effect on the timed workload", axis.parameter);
    }
    count *= axis.values.size();
    if (count > most_points)
      throw BadInput(sweep_origin, "a sweep may have at most {} points", most_points);
  }
  add_points(base, {});
}

void Sweep::add_points(const Scenario& scenario, const std::vector<std::string>& values) {
  if (values.size() < axes_.size()) {
    const Axis& axis = axes_[values.size()];
    for (const std::string& value : axis.values) {
      Scenario varied = scenario;
      varied.set(axis.parameter, value, sweep_origin);
      std::vector<std::string> chosen = values;
      chosen.push_back(varied.text(axis.parameter));
      add_points(varied, chosen);
    }
    return;
  }
  Point point{scenario, values, 0};
  point.scenario.check();
  const Measuring& measuring = scenario.structure->measuring;
  std::ignore = measuring.workload(point.scenario, Contender::library);  // for its checks
  std::vector<std::string> shared;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].parameter != measuring.variant) shared.push_back(values[i]);
  }
  point.baseline = static_cast<std::size_t>(
      std::ranges::find(baselines_, shared, &Baseline::values) - baselines_.begin());
  if (point.baseline == baselines_.size()) baselines_.push_back({shared, points_.size()});
  points_.push_back(std::move(point));
}

void Sweep::advance() {
  const auto began = std::chrono::steady_clock::now();
  const std::size_t turn = done_ % (points_.size() + baselines_.size());
  Baseline* baseline = turn < points_.size() ? nullptr : &baselines_[turn - points_.size()];
  Point& point = points_[baseline != nullptr ? baseline->point : turn];
  const Workload workload = structure().measuring.workload(
      point.scenario, baseline != nullptr ? Contender::mutex : Contender::library);
  (baseline != nullptr ? baseline->timings : point.timings)
      .repeats.push_back(workload(effort_.trial));
  spent_ += std::chrono::steady_clock::now() - began;
  ++done_;
}

double Sweep::seconds_left() const {
  const std::chrono::duration<double> each =
      done_ == 0 ? effort_.trial : spent_ / static_cast<double>(done_);
  return each.count() * static_cast<double>(trials() - done_);
}

std::string Sweep::name_of(const Point& point) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    parts.push_back(axes_[i].parameter + "=" + point.values[i]);
  return parts.empty() ? "this setting" : joined(parts, ", ");
}

std::string Sweep::conclusion() const {
  if (done_ < 2 * (points_.size() + baselines_.size()))
    return "There are too few repeats to tell a difference from noise.";
  const Measuring& measuring = structure().measuring;
  std::vector<const Point*> correct;
  for (const Point& point : points_) {
    if (point.scenario.text(measuring.variant) != measuring.wrong_variant)
      correct.push_back(&point);
  }
  if (correct.size() == points_.size()) return conclusion_from(correct);
  const std::string left_out = std::format("{}={} gives wrong results, so it does not compete.",
                                           measuring.variant, measuring.wrong_variant);
  return correct.empty() ? left_out : conclusion_from(correct) + " " + left_out;
}

std::string Sweep::conclusion_from(std::vector<const Point*> ranking) const {
  std::ranges::stable_sort(ranking, std::greater(),
                           [](const Point* point) { return point->timings.throughput().median; });
  const Point& best = *ranking.front();
  const Spread top = best.timings.throughput();
  if (top.median == 0) return "No thread did any of the work that is timed.";
  const std::string figure =
      std::format("{:.3g} million {} a second, {:.2g} times a plain mutex", top.median / 1e6,
                  structure().measuring.unit,
                  top.median / std::max(1.0, baseline_of(best).throughput().median));
  if (ranking.size() == 1)
    return std::format("{} reached {}.", points_.size() == 1 ? "It" : name_of(best), figure);
  const auto rival = std::find_if(ranking.begin() + 1, ranking.end(), [&](const Point* other) {
    return other->timings.throughput().most >= top.least;
  });
  if (rival == ranking.end()) return std::format("The best was {}: {}.", name_of(best), figure);
  return std::format("The highest was {} ({}), but its lead over {} is within the noise.",
                     name_of(best), figure, name_of(**rival));
}

std::vector<Axis> usual_axes(const Structure& structure) {
  const Parameter& variant = *structure.parameter(structure.measuring.variant);
  return {{std::string(variant.name), variant.choices},
          {std::string(structure.parameters.front().name), {"1", "2", "4"}}};
}

std::int64_t threads_in(const Scenario& scenario) {
  std::int64_t threads = 0;
  for (const ThreadGroup& group : scenario.threads) threads += group.count;
  return threads;
}

// Those that this process may use, which can be fewer than the machine has.
unsigned cores() {
  cpu_set_t usable{};
  sched_getaffinity(0, sizeof usable, &usable);
  return static_cast<unsigned>(std::max(1, CPU_COUNT(&usable)));
}

}  // namespace ringside::core
