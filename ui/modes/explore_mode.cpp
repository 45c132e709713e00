#include "ui/modes/explore_mode.hpp"

#include <QCoreApplication>

#include "model/wording.hpp"
#include "modes/measure/sweep.hpp"
#include "ui/panels/flaw_panel.hpp"
#include "ui/panels/order_menu.hpp"
#include "ui/panels/script_editor.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Exploration;

ExploreMode::ExploreMode(Document& document) : Mode(ModeId::explore, document) {
  add_command("Search again", "Search from the start", QKeySequence("Ctrl+R"),
              [this] { reload(Document::Change::edited); });
  cancel_ = add_command("Cancel", "Stop the search", Qt::Key_C, [this] { searcher_.cancel(); });
  orders_ = add_command(
      "Try orders", "Find the weakest memory orders that hold, or the least that cure the failure",
      Qt::Key_T, [this] { study_orders(); });
  open_ = add_command("Open in Step", "Step through the failure", Qt::Key_O, [this] {
    if (result_) Q_EMIT wants_steps(result_->schedule);
  });
  open_->setObjectName("primary");

  QWidget* left = above_settings(new Card("Scripts", scrolling(new ScriptEditor(document))), 60);
  QWidget* top = split(Qt::Horizontal, {{build_verdict(), 47}, {view_, 53}});
  auto* flaw = new Card("Flaw", new FlawPanel(document, Qt::Horizontal));
  set_content(split(Qt::Horizontal,
                    {{optional(left), 20}, {split(Qt::Vertical, {{top, 60}, {flaw, 40}}), 80}}));

  connect(&document, &Document::drafted, this, [this] { withdraw_verdict(); });
  ticker_.setInterval(100);
  connect(&ticker_, &QTimer::timeout, this, [this] { show_progress(); });
}

QWidget* ExploreMode::build_verdict() {
  auto* card = new Card;
  verdict_->setObjectName("verdict");
  verdict_->setFont(text_font(28, QFont::Bold));
  busy_->setRange(0, 0);
  busy_->setTextVisible(false);
  steps_->setAccessibleName("Steps of the failure");
  steps_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  steps_->setFont(text_font(12));
  steps_->setUniformItemSizes(true);
  steps_->setIconSize({9, 9});
  connect(
      steps_, &QListWidget::activated, this,
      [this](const QModelIndex& index) {
        if (offers_.empty()) return open_->click();
        // A copy, as the new search clears the list.
        document_.set_orders(
            engine::OrderChanges(offers_.at(static_cast<std::size_t>(index.row()))));
      },
      Qt::QueuedConnection);
  for (QWidget* part : std::initializer_list<QWidget*>{verdict_, busy_, detail_, bounds_})
    card->body()->addWidget(part);
  card->body()->addWidget(steps_, 1);
  return card;
}

core::Scenario ExploreMode::scenario_to_save() const {
  return result_ ? result_->failing_run.value_or(document_.scenario()) : document_.scenario();
}

core::ModeOutcome ExploreMode::outcome() const {
  if (!result_ || result_->result == Exploration::Result::incomplete)
    return core::ModeOutcome::none;
  return result_->violation ? core::ModeOutcome::violated : core::ModeOutcome::holds;
}

/// A verdict beside other scripts than those that it is about would mislead.
void ExploreMode::withdraw_verdict() {
  searcher_.abandon();
  ticker_.stop();
  banner().dismiss();
  result_.reset();
  frame_ = nullptr;
  view_->set_structure(*document_.scenario().structure);
  verdict_->setText("No verdict");
  set_style_property(*verdict_, "verdict", "");
  detail_->setText(
      "A script is being edited. The search begins once it is entered with no mistake.");
  bounds_->clear();
  steps_->clear();
  busy_->hide();
  cancel_->setEnabled(false);
  open_->setEnabled(false);
  orders_->setEnabled(false);
  offers_.clear();
}

void ExploreMode::reload(Document::Change /*change*/) {
  withdraw_verdict();
  if (document_.draft()) return;
  progress_ = std::make_shared<engine::SearchProgress>();
  verdict_->setText("Searching");
  bounds_->setText("Bounds: " + qt(bounds_of(core::Play(document_.scenario()))));
  busy_->show();
  cancel_->setEnabled(true);
  clock_.start();
  ticker_.start();
  show_progress();
  searcher_.start(
      [scenario = document_.scenario(), viewport = view_->surface->viewport(),
       progress = progress_](const Job::Progress& job) {
        return core::Findings(scenario, viewport, job.stop, *progress);
      },
      [this](const Job::Result<core::Findings>& found) {
        if (!is_current()) return;
        if (found) return show_result(*found);
        withdraw_verdict();
        detail_->setText(as_sentence(found.error()));
        banner().remark(Banner::Kind::bad, as_sentence(found.error()));
      });
}

void ExploreMode::show_progress() {
  if (!is_current()) {
    searcher_.cancel();
    return ticker_.stop();
  }
  detail_->setText(
      qt(core::progress_sentence(*progress_, std::chrono::milliseconds(clock_.elapsed()))));
}

void ExploreMode::show_result(const core::Findings& found) {
  ticker_.stop();
  result_ = found;
  busy_->hide();
  cancel_->setEnabled(false);
  open_->setEnabled(found.violation.has_value());
  orders_->setEnabled(found.result != Exploration::Result::incomplete);
  const QString effort = qformat("{} execution{} in {:.2f} s", grouped(found.executions),
                                 found.executions == 1 ? "" : "s", found.seconds);
  verdict_->setText(as_sentence(name_of(found.result)).chopped(1));
  set_style_property(*verdict_, "verdict", name_of(found.result));
  if (found.violation) {
    detail_->setText(
        qformat("{}\nFound after {}, and shrunk to {}. {}", as_sentence(found.violation->message),
                effort, core::counted(found.schedule.size(), "step"), staleness_sentence(found))
            .trimmed());
  } else if (found.result == Exploration::Result::holds) {
    detail_->setText(
        qformat("{} covered every interleaving. None broke a promise, deadlocked, leaked or raced.",
                effort));
  } else {
    detail_->setText(
        qformat("No violation in {}, but the search was cut short, so this proves nothing. {}",
                effort, found.met_step_limit ? qt(core::step_limit_sentence()) : ""));
  }
  const core::Flaw* flaw = document_.scenario().flaw;
  const QString hiding = qt(why_the_flaw_hides(document_.scenario()));
  if (found.result == Exploration::Result::holds && !hiding.isEmpty()) {
    banner().say(
        Banner::Kind::plain, hiding,
        {{"Open its own scenario", [this, flaw] { Q_EMIT document_.wants_open(qt(flaw->id)); }}});
  }
  show_run(found);
  Q_EMIT progressed();
}

void ExploreMode::show_run(const core::Findings& found) {
  frame_ = std::make_shared<core::Frame>(found.frame);
  view_->show_frame(frame_);
  view_->set_heading(found.violation ? "Where it went wrong" : "At the start");
  std::size_t number = found.schedule.size() - found.last_steps.size();
  for (const core::StepView& step : found.last_steps) {
    auto* item = new QListWidgetItem(qformat("{}.  {}", ++number, step.sentence), steps_);
    item->setData(Qt::DecorationRole, Theme::current().thread(frame_->thread(step.thread)->colour));
    item->setToolTip(plain_tooltip(item->text()));
    if (step.is_stale) item->setForeground(Theme::current().bad);
  }
  // Once the longer verdict above it has taken its room.
  QTimer::singleShot(0, steps_, [this] {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    steps_->scrollToBottom();
  });
}

void ExploreMode::study_orders() {
  if (!result_) return;
  orders_->setEnabled(false);
  cancel_->setEnabled(true);
  busy_->show();
  searcher_.start(
      [scenario = document_.scenario(), verdict = result_->result](const Job::Progress& job) {
        return core::study_orders(core::Play(scenario), verdict, core::knob_at,
                                  {.stop = job.stop, .jobs = core::cores()});
      },
      [this](const Job::Result<core::OrderStudy>& study) {
        if (!is_current()) return;
        cancel_->setEnabled(false);
        busy_->hide();
        study ? show_study(*study) : banner().remark(Banner::Kind::bad, as_sentence(study.error()));
      });
}

void ExploreMode::show_study(const core::OrderStudy& study) {
  const bool is_violated = outcome() == core::ModeOutcome::violated;
  offers_ = study.cures;
  for (const auto& [site, access, weakest] : study.places) {
    if (weakest && weakest != access.order) offers_.push_back({{site, *weakest}});
  }
  if (!offers_.empty()) steps_->clear();
  for (const engine::OrderChanges& offer : offers_) {
    QStringList changes;
    for (const auto& [site, order] : offer) {
      const core::Knob& knob = *core::knob_at(site);
      changes << qformat("{} for {}, in {}", order_text(knob, order), study.operation_at(site),
                         knob.function);
    }
    auto* item = new QListWidgetItem(changes.join("; "), steps_);
    item->setToolTip(plain_tooltip(item->text()));
  }
  const char* found = is_violated
                          ? "Each of these cures it. Double-click one to use it."
                          : "It still holds with any one of these. Double-click one to use it.";
  if (offers_.empty())
    found =
        is_violated ? "No stronger orders were found to cure this." : "No order could be weaker.";
  detail_->setText(qformat("{} {}", found, study.caveat()));
}

}  // namespace ringside::ui
