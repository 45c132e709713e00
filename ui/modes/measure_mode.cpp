#include "ui/modes/measure_mode.hpp"

#include <QBuffer>
#include <QTimer>
#include <future>

#include "scenario/bad_input.hpp"
#include "ui/files/save.hpp"
#include "ui/panels/settings_panel.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using scenario::Sweep;

namespace {

constexpr std::array figure_titles{"Throughput", "Latency, median (ns)",
                                   "Latency, 99th percentile (ns)", "Dropped or refused (%)"};

}  // namespace

MeasureMode::MeasureMode(Document& document)
    : Mode("Measure", document), form_(new SweepForm(document)) {
  start_ = add_command("Start", "Run the sweep", QKeySequence("Ctrl+R"), [this] { start(); });
  start_->setObjectName("primary");
  cancel_ =
      add_command("Cancel", "Stop the sweep", Qt::Key_C, [this] { measurer_.request_stop(); });
  clear_ = add_command("Clear", "Forget the results", QKeySequence("Ctrl+L"), [this] {
    sweeps_.clear();
    set_running(false);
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

  auto* settings = new SettingsPanel(document, SettingsPanel::Shows::measured);
  QWidget* left = split(Qt::Vertical, {{new Card("What to measure", scrolling(form_)), 58},
                                       {new Card("Settings", scrolling(settings)), 42}});
  left->setMinimumWidth(266);
  set_content(split(Qt::Horizontal, {{optional(left), 20}, {results_, 80}}));
  connect(form_, &SweepForm::wants_start, start_, &QPushButton::click);
  set_running(false);
}

void MeasureMode::reload(Document::Change /*change*/) {
  banner().dismiss();
  if (sweeps_.empty() || &sweeps_.back().structure() == document_.scenario().structure) return;
  measurer_.request_stop();
  ++job_;
  sweeps_.clear();
  set_running(false);
}

void MeasureMode::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && results_ != nullptr) show_results();
}

void MeasureMode::start() {
  try {
    sweeps_.push_back(form_->sweep());
  } catch (const scenario::BadInput& error) {
    return banner().say(Banner::Kind::bad, as_sentence(error.cause()));
  }
  banner().dismiss();
  set_running(run_in_background(
      measurer_, [this, sweep = sweeps_.back(), job = ++job_](const std::stop_token& stop) {
        measure(sweep, stop, job);
      }));
}

/// On the measuring thread, which has a sweep of its own and sends back copies.
void MeasureMode::measure(Sweep sweep, const std::stop_token& stop, std::uint64_t job) {
  for (bool going = true; going;) {
    QString failure;
    try {
      sweep.advance();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    going = failure.isEmpty() && !sweep.is_done() && !stop.stop_requested();
    // It waits until the charts are drawn, so that drawing them is not timed with the next trial.
    const auto drawn = std::make_shared<std::promise<void>>();
    const std::future<void> wait = drawn->get_future();
    QMetaObject::invokeMethod(
        this,
        [=, this] {
          if (job == job_) {
            sweeps_.back() = sweep;
            if (!failure.isEmpty())
              banner().say(Banner::Kind::bad, "The sweep has stopped: " + failure);
            set_running(going);
            QTimer::singleShot(0, this, [drawn] { drawn->set_value(); });
          }
        },
        Qt::QueuedConnection);
    wait.wait_for(std::chrono::milliseconds(100));
  }
}

void MeasureMode::set_running(bool running) {
  running_ = running;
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
  const scenario::Structure& structure = sweep.structure();
  cards_[0]->set_corner(
      QString("%1 a second, by %2 · bars span the repeats · click a point to open it in Live")
          .arg(qt(structure.measuring.unit),
               qt(structure.parameter(sweep.axes().back().parameter)->label).toLower()));
  progress_->setRange(0, static_cast<int>(sweep.trials()));
  progress_->setValue(static_cast<int>(sweep.trials_done()));
  conclusion_->setText(running_ ? QString("Trial %1 of %2, about %3 s left.")
                                      .arg(sweep.trials_done() + 1)
                                      .arg(sweep.trials())
                                      .arg(sweep.seconds_left(), 0, 'f', 0)
                                : (sweep.is_done() ? "" : "Cut short. ") + qt(sweep.conclusion()));
}

void MeasureMode::open_point(Figure figure, int curve, int point) {
  const SweepCurves made(sweeps_, figure, Theme::current());
  Q_EMIT wants_live(
      *made.scenarios.at(static_cast<std::size_t>(curve)).at(static_cast<std::size_t>(point)));
}

void MeasureMode::export_to(const std::string& path) {
  if (sweeps_.empty()) throw scenario::BadInput(path, "there are no results to export yet");
  const QString suffix = format_of(path, {"csv", "json", "png"});
  if (suffix == "csv") return save_file(path, to_csv(sweeps_));
  if (suffix == "json") return save_file(path, to_json(sweeps_));
  QBuffer bytes;
  results_->grab().save(&bytes, "png");
  save_file(path, bytes.data().toStdString());
}

}  // namespace ringside::ui
