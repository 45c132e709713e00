#pragma once

#include <QProgressBar>
#include <array>

#include "ui/modes/mode.hpp"
#include "ui/modes/sweep_curves.hpp"
#include "ui/modes/sweep_form.hpp"

namespace ringside::ui {

/// Times the library, with no probes, as thread counts and sizes vary.
class MeasureMode final : public Mode {
  Q_OBJECT

 public:
  explicit MeasureMode(Document& document);

  /// The ending of the path picks CSV, JSON or PNG. Throws BadInput.
  void export_to(const std::string& path) override;
  [[nodiscard]] QString export_filter() const override { return "Results (*.csv *.json *.png)"; }

  [[nodiscard]] core::ModeOutcome outcome() const override {
    return !sweeps_.empty() && sweeps_.back().is_done() ? core::ModeOutcome::measured
                                                        : core::ModeOutcome::none;
  }
  void obey(const core::Move& move) override {
    if (move.kind == core::Move::Kind::measure) start_->click();
  }

 private:
  void reload(Document::Change change) override;
  /// Any other mode would take processor time from the trials, and they from it.
  void suspend() override { measurer_.cancel(); }
  void changeEvent(QEvent* event) override;

  void start();
  void refresh();
  void show_results();
  void open_point(Figure figure, int curve, int point);

  SweepForm* form_;
  QWidget* results_ = nullptr;
  QLabel* conclusion_ = wrapping_label();
  QProgressBar* progress_ = new QProgressBar;
  std::array<Chart*, 4> charts_{};
  std::array<Card*, 4> cards_{};
  QPushButton* start_ = nullptr;
  QPushButton* cancel_ = nullptr;
  QPushButton* clear_ = nullptr;

  std::vector<core::Sweep> sweeps_;
  Job measurer_{post_to(this)};
};

}  // namespace ringside::ui
