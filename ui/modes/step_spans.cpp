#include "ui/modes/step_spans.hpp"

#include <algorithm>
#include <cmath>

#include "ui/text.hpp"

namespace ringside::ui {

using core::StepRecord;
using engine::Action;

namespace {

constexpr std::size_t shortest_fold = 4;

bool same_operation(const StepRecord& a, const StepRecord& b) {
  return a.thread == b.thread && a.operation == b.operation;
}

Span::Style style_of(const engine::Access& access) {
  if (access.is_wait()) return Span::Style::waiting;
  const bool looks =
      access.action == Action::load || access.action == Action::read || access.failed;
  return looks ? Span::Style::hollow : Span::Style::solid;
}

}  // namespace

StepColumns::StepColumns(const std::vector<StepRecord>& steps) {
  for (std::size_t begin = 0; begin < steps.size(); begin = ends_.back()) {
    std::size_t end = begin + 1;
    while (end < steps.size() && same_operation(steps[begin], steps[end]) &&
           steps[begin].step.access.where.line() == steps[end].step.access.where.line()) {
      ++end;
    }
    ends_.push_back(end - begin >= shortest_fold ? end : begin + 1);
  }
}

double StepColumns::edge_at(std::size_t position) const {
  const auto column =
      static_cast<std::size_t>(std::ranges::upper_bound(ends_, position) - ends_.begin());
  if (column == size()) return static_cast<double>(column);
  return static_cast<double>(column) + static_cast<double>(position - begin_of(column)) /
                                           static_cast<double>(ends_[column] - begin_of(column));
}

std::size_t StepColumns::position_after(double x) const {
  return x < 0 || ends_.empty() ? 0 : ends_[std::min(static_cast<std::size_t>(x), size() - 1)];
}

std::vector<Span> StepColumns::spans(const core::StepRun& run, double from, double to,
                                     const Marks& marks) const {
  std::vector<Span> spans;
  std::map<core::Choice, std::pair<std::uint64_t, std::size_t>> titles;  // operation, span
  const bool failed = run.verdict().has_value();
  for (auto column = static_cast<std::size_t>(std::max(from, 0.0));
       column < size() && static_cast<double>(column) < to; ++column) {
    const StepRecord& record = run.steps()[begin_of(column)];
    const std::size_t count = ends_[column] - begin_of(column);
    const auto x = static_cast<double>(column);
    const auto title = titles.find(record.thread);
    if (title == titles.end() || title->second.first != record.operation) {
      if (title != titles.end()) spans[title->second.second].to = x;
      titles[record.thread] = {record.operation, spans.size()};
      spans.push_back({record.step.thread, x, to, Span::Style::title, qt(record.activity)});
    }
    const bool broke_it = failed && ends_[column] == run.position();
    spans.push_back({record.step.thread, x, x + 1,
                     broke_it ? Span::Style::broken : style_of(record.step.access),
                     count > 1 ? qformat("×{}", count) : QString::number(ends_[column]),
                     as_sentence(run.describe(record).sentence) +
                         (count > 1 ? qformat(" And {} more like it.", count - 1) : "")});
    mark(spans.back(), run, column, marks);
  }
  return spans;
}

void StepColumns::mark(Span& span, const core::StepRun& run, std::size_t column,
                       const Marks& marks) const {
  for (std::size_t step = begin_of(column); step < ends_[column]; ++step) {
    const StepRecord& record = run.steps()[step];
    span.is_stale = span.is_stale || record.departure.is_stale();
    span.is_pointed_at = span.is_pointed_at || std::ranges::contains(marks.pointed_at, step);
    if (!marks.happens_before) continue;
    if (const auto& race = run.race();
        race && (race->earlier.step == step || race->later.step == step))
      span.style = Span::Style::broken;
    span.is_shaded =
        step < run.position() && record.happens_before(run.steps()[run.position() - 1]);
    for (const auto& [source, synchronises] : record.sources)
      span.arrows.push_back(
          {run.steps()[source].step.thread, std::floor(edge_at(source)), synchronises});
  }
}

}  // namespace ringside::ui
