#include "ui/modes/explore_mode.hpp"

#include "scenario/search/step_run.hpp"
#include "ui/panels/flaw_panel.hpp"
#include "ui/panels/script_editor.hpp"
#include "ui/panels/settings_panel.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using scenario::Exploration;

namespace {

constexpr std::size_t most_steps_listed = 2000;

}  // namespace

ExploreMode::ExploreMode(Document& document) : Mode("Explore", document) {
  again_ = add_command("Search again", "Search from the start", QKeySequence("Ctrl+R"),
                       [this] { reload(Document::Change::edited); });
  cancel_ =
      add_command("Cancel", "Stop the search", Qt::Key_C, [this] { searcher_.request_stop(); });
  open_ = add_command("Open in Step", "Step through the failure", Qt::Key_O, [this] {
    if (result_) Q_EMIT wants_steps(result_->schedule);
  });
  open_->setObjectName("primary");

  auto* settings =
      new Card("Settings", scrolling(new SettingsPanel(document, SettingsPanel::Shows::the_rest)));
  QWidget* left =
      split(Qt::Vertical,
            {{new Card("Scripts", scrolling(new ScriptEditor(document))), 60}, {settings, 40}});
  left->setMinimumWidth(266);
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
  connect(steps_, &QListWidget::itemActivated, open_, &QPushButton::click);
  for (QWidget* part : std::initializer_list<QWidget*>{verdict_, busy_, detail_, bounds_})
    card->body()->addWidget(part);
  card->body()->addWidget(steps_, 1);
  return card;
}

scenario::Scenario ExploreMode::scenario_to_save() const {
  return failing_run_.value_or(document_.scenario());
}

/// A verdict beside other scripts than those that it is about would mislead.
void ExploreMode::withdraw_verdict() {
  // It stops within a few hundred steps, so this does not keep the window waiting.
  searcher_ = {};
  ++search_;
  ticker_.stop();
  banner().dismiss();
  result_.reset();
  failing_run_.reset();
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
}

void ExploreMode::reload(Document::Change /*change*/) {
  withdraw_verdict();
  if (document_.draft()) return;
  executions_ = 0;
  const auto play = std::make_shared<const scenario::Play>(document_.scenario());
  verdict_->setText("Searching");
  bounds_->setText("Bounds: " + qt(bounds_of(*play)));
  busy_->show();
  cancel_->setEnabled(true);
  clock_.start();
  ticker_.start();
  show_progress();
  const bool began =
      run_in_background(searcher_, [this, play, search = ++search_](const std::stop_token& stop) {
        Exploration found;
        try {
          found = explore(*play, {.stop = stop}, &executions_);
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
          found.executions = executions_;  // and it is incomplete
        }
        QMetaObject::invokeMethod(
            this,
            [this, search, found] {
              if (search == search_ && is_current()) show_result(found);
            },
            Qt::QueuedConnection);
      });
  if (!began) show_result({});
}

void ExploreMode::show_progress() {
  if (!is_current()) {
    searcher_.request_stop();
    return ticker_.stop();
  }
  detail_->setText(QString("%1 executions in %2 s, and no violation so far.")
                       .arg(grouped(executions_))
                       .arg(static_cast<double>(clock_.elapsed()) / 1000, 0, 'f', 1));
}

void ExploreMode::show_result(const Exploration& found) {
  ticker_.stop();
  result_ = found;
  busy_->hide();
  cancel_->setEnabled(false);
  open_->setEnabled(found.violation.has_value());
  const QString effort = QString("%1 execution%2 in %3 s")
                             .arg(grouped(found.executions), found.executions == 1 ? "" : "s")
                             .arg(found.seconds, 0, 'f', 2);
  verdict_->setText(as_sentence(name_of(found.result)).chopped(1));
  set_style_property(*verdict_, "verdict", name_of(found.result));
  if (found.violation) {
    detail_->setText(QString("%1\nFound after %2, and shrunk to %3.")
                         .arg(as_sentence(found.violation->message), effort,
                              qt(scenario::counted(found.schedule.size(), "step"))));
  } else if (found.result == Exploration::Result::holds) {
    detail_->setText(
        QString("%1 covered every interleaving. None broke a promise, deadlocked, leaked or raced.")
            .arg(effort));
  } else {
    detail_->setText(
        QString("No violation in %1, but the search was cut short, so this proves nothing. %2")
            .arg(effort, found.met_step_limit ? qt(scenario::step_limit_sentence()) : ""));
  }
  const scenario::Flaw* flaw = document_.scenario().flaw;
  if (flaw != nullptr && found.result == Exploration::Result::holds) {
    banner().say(
        Banner::Kind::plain,
        "The flaw is on, but these scripts and settings do not bring it out. Others may.",
        {{"Open its own scenario", [this, flaw] { Q_EMIT document_.wants_open(qt(flaw->id)); }}});
  }
  show_run(found);
  Q_EMIT progressed();
}

/// The failure, or else the state that every execution began in.
void ExploreMode::show_run(const Exploration& found) {
  scenario::Scenario unscheduled = document_.scenario();
  unscheduled.schedule.clear();
  scenario::StepRun run(unscheduled);
  run.follow(found.schedule);
  if (found.violation) failing_run_ = run.saved();
  frame_ = std::make_shared<scenario::Frame>(run.frame(view_->surface->viewport()));
  view_->show_frame(frame_);
  view_->set_heading(found.violation ? "Where it went wrong" : "At the start");
  const std::size_t count = run.steps().size();
  for (std::size_t i = count - std::min(count, most_steps_listed); i < count; ++i) {
    const scenario::StepRecord& record = run.steps()[i];
    auto* item = new QListWidgetItem(
        QString("%1.  %2").arg(i + 1).arg(qt(run.describe(record).sentence)), steps_);
    item->setData(Qt::DecorationRole,
                  Theme::current().thread(run.play().cast[record.step.thread].colour));
    item->setToolTip(plain_tooltip(item->text()));
  }
  steps_->scrollToBottom();
}

}  // namespace ringside::ui
