#pragma once

#include <QProgressBar>
#include <array>
#include <thread>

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

  [[nodiscard]] std::string_view outcome() const override {
    return !sweeps_.empty() && sweeps_.back().is_done() ? "measured" : "";
  }
  void obey(const scenario::Move& move) override {
    if (move.kind == scenario::Move::Kind::measure) start_->click();
  }

 private:
  void reload(Document::Change change) override;
  /// Any other mode would take processor time from the trials, and they from it.
  void suspend() override { measurer_.request_stop(); }
  void changeEvent(QEvent* event) override;

  void start();
  void measure(scenario::Sweep sweep, const std::stop_token& stop, std::uint64_t job);
  void set_running(bool running);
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

  bool running_ = false;
  std::uint64_t job_ = 0;
  std::vector<scenario::Sweep> sweeps_;
  std::jthread measurer_;
};

}  // namespace ringside::ui
