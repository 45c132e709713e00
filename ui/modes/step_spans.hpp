#pragma once

#include <vector>

#include "modes/step/step_run.hpp"
#include "ui/panels/timeline.hpp"

namespace ringside::ui {

/// Lays a branch's steps out in columns. A loop that repeats one line is folded into one column.
/// A spin loop needs no folding, as the engine takes a whole wait as one step.
class StepColumns {
 public:
  StepColumns() = default;
  explicit StepColumns(const std::vector<core::StepRecord>& steps);

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  /// The edge that lies after this many steps. It is a fraction within a fold.
  [[nodiscard]] double edge_at(std::size_t position) const;
  /// How many steps lie up to the end of the column at `x`.
  [[nodiscard]] std::size_t position_after(double x) const;
  /// What to show of the memory model.
  struct Marks {
    bool happens_before = false;
    std::vector<std::size_t> pointed_at{};  ///< Steps, counted from 0.
  };
  [[nodiscard]] std::vector<Span> spans(const core::StepRun& run, double from, double to,
                                        const Marks& marks) const;

 private:
  void mark(Span& span, const core::StepRun& run, std::size_t column, const Marks& marks) const;
  [[nodiscard]] std::size_t begin_of(std::size_t column) const {
    return column == 0 ? 0 : ends_[column - 1];
  }

  std::vector<std::size_t> ends_;  // one past each column's last step
};

}  // namespace ringside::ui
