#include "ui/modes/live_history.hpp"

#include <algorithm>

#include "ui/text.hpp"

namespace ringside::ui {

using State = engine::ThreadReport::State;

constexpr double seconds_per_sample = 0.25;
constexpr std::size_t most_spans_in_a_lane = 400;
constexpr std::size_t most_levels = 6;
constexpr double shortest_span = 0.06;

bool LiveHistory::add(const core::Frame& frame, const std::vector<core::Identity>& lanes) {
  std::erase_if(lanes_, [&](const auto& lane) { return frame.thread(lane.first) == nullptr; });
  for (const core::Identity& lane : lanes) extend_lane(*frame.thread(lane.id), frame.seconds);
  seconds_ = frame.seconds;
  const double due = samples_.empty() ? 0 : samples_.back().seconds + seconds_per_sample;
  if (frame.seconds < due) return false;
  samples_.push_back({frame.seconds, frame.counters, levels_in(frame)});
  while (samples_.front().seconds < frame.seconds - 2 * charted_seconds) samples_.pop_front();
  return true;
}

/// The state that a frame shows is taken to have lasted since the frame before.
void LiveHistory::extend_lane(const core::ThreadView& thread, double now) {
  Lane& lane = lanes_[thread.id];
  const std::uint64_t finished =
      thread.operations - std::exchange(lane.operations, thread.operations);
  Span span{thread.id, seconds_, now, Span::Style::solid, qt(thread.activity)};
  if (thread.frozen) {
    span.style = Span::Style::frozen;
    span.text = "frozen";
  } else if (finished > 1) {
    span.text = "many operations a frame";
  } else if (thread.state == State::waiting || thread.state == State::asleep) {
    span.style = Span::Style::waiting;
    span.text = thread.state == State::asleep ? "asleep" : "waits";
  } else if (thread.state != State::ready) {
    return;
  }
  if (now <= seconds_) return;
  if (!lane.spans.empty()) {
    Span& last = lane.spans.back();
    const bool same = last.style == span.style && last.text == span.text && finished != 1;
    // A run of slivers would cost much to draw and show nothing.
    if (last.to == span.from && (same || (finished > 0 && last.to - last.from < shortest_span))) {
      last.to = now;
      return;
    }
  }
  lane.spans.push_back(std::move(span));
  if (lane.spans.size() > most_spans_in_a_lane) lane.spans.pop_front();
}

/// Too many to tell apart become their highest and their mean.
std::vector<LiveHistory::Level> LiveHistory::levels_in(const core::Frame& frame) {
  std::vector<Level> levels;
  if (frame.gauges.size() > most_levels) {
    double sum = 0;
    for (const core::Gauge& gauge : frame.gauges) sum += gauge.value;
    return {{"most", 4, std::ranges::max(frame.gauges, {}, &core::Gauge::value).value},
            {"mean", 7, sum / static_cast<double>(frame.gauges.size())}};
  }
  for (const core::Gauge& gauge : frame.gauges) {
    if (const core::ThreadView* thread = frame.thread(gauge.thread)) {
      levels.push_back({qt(thread->badge), thread->colour, gauge.value});
    } else if (!gauge.name.empty()) {
      levels.push_back({qt(gauge.name), 1 + 3 * static_cast<int>(levels.size()), gauge.value});
    }
  }
  return levels;
}

std::vector<Span> LiveHistory::spans(double from, double to) const {
  std::vector<Span> on_view;
  for (const auto& [id, lane] : lanes_) {
    std::ranges::copy_if(lane.spans, std::back_inserter(on_view),
                         [&](const Span& span) { return span.to > from && span.from < to; });
  }
  return on_view;
}

std::vector<Curve> LiveHistory::rates(const core::Structure& structure, const Theme& theme,
                                      double smoothing) const {
  std::vector<Curve> curves;
  for (const std::string_view name : structure.rates) {
    const bool is_bad_news = name == structure.rates.back();
    Curve curve{
        qt(name), is_bad_news ? theme.bad : theme.thread(1 + static_cast<int>(curves.size())), {}};
    const auto count = [name](const Sample& sample) {
      return static_cast<double>(item_with(sample.counters, &core::Counter::name, name)->value);
    };
    for (auto sample = samples_.begin(), before = sample; sample != samples_.end(); ++sample) {
      while (before + 1 < sample && (before + 1)->seconds <= sample->seconds - smoothing) ++before;
      if (before == sample || sample->seconds < seconds_ - charted_seconds) continue;
      curve.points.emplace_back(
          sample->seconds, (count(*sample) - count(*before)) / (sample->seconds - before->seconds));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

std::vector<Curve> LiveHistory::gauges(const Theme& theme) const {
  std::vector<Curve> curves;
  if (samples_.empty()) return curves;
  for (const Level& latest : samples_.back().levels) {
    Curve curve{latest.name, theme.thread(latest.colour), {}};
    for (const Sample& sample : samples_) {
      const auto level = std::ranges::find(sample.levels, latest.name, &Level::name);
      if (level != sample.levels.end() && sample.seconds >= seconds_ - charted_seconds)
        curve.points.emplace_back(sample.seconds, level->value);
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

}  // namespace ringside::ui
