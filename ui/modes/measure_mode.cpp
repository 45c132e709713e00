#include "ui/modes/measure_mode.hpp"

#include <QBuffer>

#include "model/bad_input.hpp"
#include "ui/files/poster.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Sweep;

namespace {

constexpr std::array figure_titles{"Throughput", "Latency, median (ns)",
                                   "Latency, 99th percentile (ns)", "Dropped or refused (%)"};

}  // namespace

MeasureMode::MeasureMode(Document& document)
    : Mode(ModeId::measure, document), form_(new SweepForm(document)) {
  start_ = add_command("Start", "Run the sweep", QKeySequence("Ctrl+R"), [this] { start(); });
  start_->setObjectName("primary");
  cancel_ = add_command("Cancel", "Stop the sweep", Qt::Key_C, [this] { measurer_.cancel(); });
  clear_ = add_command("Clear", "Forget the results", QKeySequence("Ctrl+L"), [this] {
    sweeps_.clear();
    refresh();
  });
  QPushButton* save = button("Export…", "Save the results as CSV, JSON or PNG (Ctrl+E)");
  connect(save, &QPushButton::clicked, this, &Mode::wants_export);
  add_control(save);

  for (std::size_t i = 0; i < charts_.size(); ++i) {
    charts_.at(i) = new Chart(figure_titles.at(i));
    cards_.at(i) = new Card(figure_titles.at(i), charts_.at(i));
    connect(charts_.at(i), &Chart::point_clicked, this,
            [this, i](int curve, int point) { open_point(static_cast<Figure>(i), curve, point); });
  }
  conclusion_->setObjectName("conclusion");
  conclusion_->setFont(text_font(15));
  progress_->setTextVisible(false);
  auto* summary = new Card;
  summary->body()->addWidget(conclusion_);
  summary->body()->addWidget(progress_);
  results_ = new QWidget;
  auto* column = tight<QVBoxLayout>(results_, 8);
  column->addWidget(summary);
  QWidget* lower = split(Qt::Horizontal, {{cards_[1], 1}, {cards_[2], 1}, {cards_[3], 1}});
  column->addWidget(split(Qt::Vertical, {{cards_[0], 58}, {lower, 42}}), 1);

  QWidget* left = above_settings(new Card("What to measure", scrolling(form_)), 58,
                                 SettingsPanel::Shows::measured);
  set_content(split(Qt::Horizontal, {{optional(left), 20}, {results_, 80}}));
  connect(form_, &SweepForm::wants_start, start_, &QPushButton::click);
  refresh();
}

void MeasureMode::reload(Document::Change /*change*/) {
  banner().dismiss();
  if (sweeps_.empty() || &sweeps_.back().structure() == document_.scenario().structure) return;
  measurer_.abandon();
  sweeps_.clear();
  refresh();
}

void MeasureMode::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && results_ != nullptr) show_results();
}

void MeasureMode::start() {
  try {
    sweeps_.push_back(form_->sweep());
  } catch (const core::BadInput& error) {
    return banner().say(Banner::Kind::bad, as_sentence(error.cause()));
  }
  banner().dismiss();
  // The job has a sweep of its own, and sends back copies.
  const auto measure = [this, sweep = sweeps_.back()](const Job::Progress& job) mutable {
    while (!sweep.is_done() && !job.stop.stop_requested()) {
      sweep.advance();
      if (!sweep.is_done())
        job.report_and_wait([this, sweep] { sweeps_.back() = sweep, refresh(); });
    }
    return sweep;
  };
  measurer_.start(measure, [this](const Job::Result<Sweep>& swept) {
    if (swept) sweeps_.back() = *swept;
    if (!swept) banner().say(Banner::Kind::bad, "The sweep has stopped: " + qt(swept.error()));
    refresh();
  });
  refresh();
}

void MeasureMode::refresh() {
  const bool running = measurer_.is_running();
  start_->setEnabled(!running);
  cancel_->setEnabled(running);
  clear_->setEnabled(!running && !sweeps_.empty());
  progress_->setVisible(running);
  show_results();
  Q_EMIT progressed();
}

void MeasureMode::show_results() {
  for (std::size_t i = 0; i < charts_.size(); ++i) {
    const SweepCurves made(sweeps_, static_cast<Figure>(i), Theme::current());
    charts_.at(i)->show_curves(made.curves, made.axes);
  }
  if (sweeps_.empty()) {
    cards_[0]->set_corner({});
    return conclusion_->setText(
        "Start a sweep to time the library on real threads, with no probes. Every result is "
        "checked.");
  }
  const Sweep& sweep = sweeps_.back();
  const core::Structure& structure = sweep.structure();
  cards_[0]->set_corner(
      qformat("{} a second, by {} · bars span the repeats · click a point to open it in Live",
              structure.measuring.unit,
              qt(structure.parameter(sweep.axes().back().parameter)->label).toLower()));
  progress_->setRange(0, static_cast<int>(sweep.trials()));
  progress_->setValue(static_cast<int>(sweep.trials_done()));
  conclusion_->setText(measurer_.is_running()
                           ? qformat("Trial {} of {}, about {:.0f} s left.",
                                     sweep.trials_done() + 1, sweep.trials(), sweep.seconds_left())
                           : (sweep.is_done() ? "" : "Cut short. ") + qt(sweep.conclusion()));
}

void MeasureMode::open_point(Figure figure, int curve, int point) {
  const SweepCurves made(sweeps_, figure, Theme::current());
  Q_EMIT wants_live(
      *made.scenarios.at(static_cast<std::size_t>(curve)).at(static_cast<std::size_t>(point)));
}

void MeasureMode::export_to(const std::string& path) {
  if (sweeps_.empty()) throw core::BadInput(path, "there are no results to export yet");
  const QString suffix = format_of(path, {"csv", "json", "png"});
  if (suffix == "csv") return core::save_file(path, to_csv(sweeps_));
  if (suffix == "json") return core::save_file(path, to_json(sweeps_));
  QBuffer bytes;
  results_->grab().save(&bytes, "png");
  core::save_file(path, bytes.data().toStdString());
}

}  // namespace ringside::ui
