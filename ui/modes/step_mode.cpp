#include "ui/modes/step_mode.hpp"

#include "model/wording.hpp"
#include "modes/step/play_out.hpp"
#include "ui/panels/flaw_panel.hpp"
#include "ui/panels/order_menu.hpp"
#include "ui/panels/script_editor.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Choice;
using core::StepRun;

constexpr std::chrono::milliseconds playing_step_time{450};
constexpr Choice threads_with_a_key = 9;

StepMode::StepMode(Document& document)
    : Mode(ModeId::step, document),
      timeline_(new Timeline(
          [this](double from, double to) {
            return run_ ? columns_.spans(*run_, from, to, marks_) : std::vector<Span>();
          },
          26)) {
  build_controls();
  left_tabs_->addTab(threads_, "Threads");
  left_tabs_->addTab(scrolling(new ScriptEditor(document)), "Scripts");
  QWidget* left = above_settings(new Card({}, left_tabs_), 60);

  auto* source = new QWidget;
  auto* column = tight<QVBoxLayout>(source, 2);
  column->addWidget(file_);
  column->addWidget(code_, 1);
  auto* right_tabs = new QTabWidget;
  right_tabs->addTab(source, "Code");
  right_tabs->addTab(scrolling(new FlawPanel(document, Qt::Vertical)), "Flaw");
  right_tabs->addTab(events_, "Events");

  auto* side = new QWidget;
  column = tight<QVBoxLayout>(side, 8);
  column->addWidget(caption_card_);
  column->addWidget(new Card({}, right_tabs), 1);
  QWidget* pictures = split(Qt::Vertical, {{view_, 50}, {memory_, 50}});
  memory_->hide();
  QWidget* top = split(Qt::Horizontal, {{pictures, 53}, {optional(side), 47}});
  set_content(split(
      Qt::Horizontal,
      {{left, 20},
       {split(Qt::Vertical, {{top, 74}, {optional(build_timeline(), Room::for_a_lesson), 26}}),
        80}}));

  connect(threads_, &ThreadList::pressed_for, this,
          [this](int row) { act([row](StepRun& run) { run.step(static_cast<Choice>(row)); }); });
  connect(threads_, &ThreadList::wants_ways, this, [this](int row) { offer_ways(row); });
  connect(threads_, &ThreadList::selection_moved, this, [this] { show_code(); });
  connect(
      view_->surface, &ViewSurface::viewport_changed, this,
      [this] {
        if (run_ && is_active()) refresh();
      },
      Qt::QueuedConnection);
  connect(&document, &Document::drafted, this, [this] {
    if (run_ && is_current()) show_verdict();
  });
  player_.setInterval(playing_step_time);
  connect(&player_, &QTimer::timeout, this, [this] {
    play_at_random_->isChecked() ? run_->step_at_random() : run_->step_on();
    if (run_->is_over() || (run_->verdict() && run_->position() == run_->steps().size()))
      stop_playing();
    refresh();
  });
}

void StepMode::build_controls() {
  add_command("Reset", "Go back to the start", Qt::Key_Home,
              [this] { act([](StepRun& run) { run.go_to(0); }); });
  back_ = add_command("Back", "Go back one step", Qt::Key_Left,
                      [this] { act([](StepRun& run) { run.go_to(run.position() - 1); }); });
  forward_.push_back(add_command("Next", "Take the branch's next step, or keep to the same thread",
                                 Qt::Key_Right, [this] { act(&StepRun::step_on); }));
  forward_.push_back(add_command(
      "Finish operation", "Step the selected thread to the end of its operation", Qt::Key_O,
      [this] { act([this](StepRun& run) { run.finish_operation(selected_thread()); }); }));
  play_on_ = add_command("Play on", "Go on taking the next step", Qt::Key_Space,
                         [this] { play(play_on_); });
  play_at_random_ = add_command("Random", "Go on choosing threads at random", Qt::Key_R,
                                [this] { play(play_at_random_); });
  for (QPushButton* each : {play_on_, play_at_random_}) {
    each->setCheckable(true);
    forward_.push_back(each);
  }
  add_key("Choose which store the selected thread reads", Qt::Key_W,
          [this] { offer_ways(std::max(0, threads_->currentIndex().row())); });
  add_key("Go to the end of the branch", Qt::Key_End,
          [this] { act([](StepRun& run) { run.go_to(run.steps().size()); }); });
  for (Choice thread = 0; thread < threads_with_a_key; ++thread) {
    add_key(thread == 0 ? "Step the first thread, and so on up to 9" : "",
            QKeySequence(QString::number(thread + 1)),
            [this, thread] { act([thread](StepRun& run) { run.step(thread); }); });
  }
}

QWidget* StepMode::build_timeline() {
  timeline_card_ = new Card("Timeline", timeline_);
  branches_->setObjectName("branches");
  branches_->setMinimumWidth(250);
  shows_memory_ = button("Memory", "Show each atomic's stores, and what happens before what (M)");
  shows_memory_->setCheckable(true);
  connect(shows_memory_, &QPushButton::toggled, this, [this](bool shown) { show_memory(shown); });
  add_key("Show or hide the memory model", Qt::Key_M, [this] { shows_memory_->toggle(); });
  timeline_card_->header()->addWidget(shows_memory_);
  timeline_card_->header()->addWidget(branches_);
  connect(branches_, &QComboBox::activated, this, [this](int branch) {
    act([branch](StepRun& run) { run.switch_to(static_cast<std::size_t>(branch)); });
  });
  connect(timeline_, &Timeline::clicked, this,
          [this](double x) { act([&](StepRun& run) { run.go_to(columns_.position_after(x)); }); });
  return timeline_card_;
}

void StepMode::reload(Document::Change change) {
  stop_playing();
  // After a change of settings, the same choices are tried again as far as they can be made.
  engine::Schedule choices;
  const bool was_unsaved = run_ && run_->steps_in_all() != steps_saved_;
  if (run_ && change != Document::Change::opened) {
    for (const core::StepRecord& record : run_->steps()) choices.push_back(record.move());
  }
  view_->show_frame(nullptr);
  if (change == Document::Change::opened) {
    view_->set_structure(*document_.scenario().structure);
    left_tabs_->setCurrentWidget(threads_);
    shows_memory_->setChecked(false);
    has_offered_memory_ = false;
  }
  const core::Scenario& scenario = document_.scenario();
  std::stop_source no_search;
  no_search.request_stop();
  const core::Fit fit = fit_saved_schedule(core::Play(scenario), no_search.get_token());
  run_ = std::make_unique<StepRun>(scenario, fit);
  if (fit.was_cut_short) search_for_saved_run();
  if (!choices.empty()) {
    run_->follow(choices);
    run_->go_to(0);
  }
  steps_saved_ = was_unsaved && !choices.empty() ? 0 : run_->steps_in_all();
  refresh();
}

void StepMode::search_for_saved_run() {
  searcher_.start(
      [scenario = document_.scenario()](const Job::Progress& job) {
        return fit_saved_schedule(core::Play(scenario), job.stop);
      },
      [this](const Job::Result<core::Fit>& fit) {
        if (fit) run_ = std::make_unique<StepRun>(document_.scenario(), *fit);
        mark_saved();
        refresh();
      });
}

std::optional<core::Scenario> StepMode::unsaved_run() const {
  if (!run_ || has_missed_an_opening() || run_->steps_in_all() == steps_saved_) return std::nullopt;
  return run_->saved(run_->steps().size());
}

void StepMode::follow(const engine::Schedule& schedule) {
  const bool was_saved = run_->steps_in_all() == steps_saved_;
  act([&](StepRun& run) { run.follow(schedule); });
  if (was_saved) mark_saved();  // Explore would find it again.
}

void StepMode::obey(const core::Move& move) {
  if (searcher_.is_running()) return later_moves_.push_back(move);
  act([&](StepRun& run) { move.make_in(run); });
  if (move.kind != core::Move::Kind::fail) return;
  searcher_.start(
      [scenario = document_.scenario()](const Job::Progress& job) {
        return find_failure(core::Play(scenario), job.stop);
      },
      [this](const Job::Result<engine::Schedule>& failure) {
        if (!failure) return banner().remark(Banner::Kind::bad, as_sentence(failure.error()));
        const auto moves = later_moves_;
        act([&](StepRun& run) { run.follow(*failure), run.go_to(0); });
        play_on_->click();
        for (const core::Move& later : moves) obey(later);
      });
}

void StepMode::act(const std::function<void(StepRun&)>& action) {
  stop_playing();
  action(*run_);
  timeline_->follow_cursor();
  refresh();
}

void StepMode::play(QPushButton* pressed) {
  const bool start = pressed->isChecked();
  stop_playing();
  pressed->setChecked(start);
  if (start) player_.start();
}

void StepMode::stop_playing() {
  searcher_.abandon();
  later_moves_.clear();
  player_.stop();
  play_on_->setChecked(false);
  play_at_random_->setChecked(false);
}

Choice StepMode::selected_thread() const {
  const auto chosen = static_cast<Choice>(std::max(0, threads_->currentIndex().row()));
  const auto able = std::ranges::find_if(frame_->threads, &core::ThreadView::can_step);
  return run_->can_step(chosen) ? chosen : static_cast<Choice>(able - frame_->threads.begin());
}

void StepMode::refresh() {
  frame_ = std::make_shared<core::Frame>(run_->frame(view_->surface->viewport()));
  view_->show_frame(frame_);
  threads_->show_threads(frame_->threads);
  memory_->show_run(*run_, frame_);
  const core::Flaw* flaw = run_->play().scenario.flaw;
  const bool needs_memory = frame_->memory.has_stale_step ||
                            (flaw != nullptr && flaw->needs == core::Needs::a_stale_load);
  if (needs_memory && !std::exchange(has_offered_memory_, true)) shows_memory_->setChecked(true);
  const std::size_t position = run_->position();
  if (position > 0 || !threads_->currentIndex().isValid()) {
    const Choice last = position > 0 ? run_->steps()[position - 1].thread : 0;
    threads_->setCurrentIndex(threads_->model()->index(static_cast<int>(last), 0));
  }
  const core::Play& play = run_->play();
  caption_->show_frame(*frame_,
                       (play.was_bounded ? "Each role has a short script here, which you can edit."
                                         : qt(play.scenario.description)) +
                           " Choose who takes the first step.");
  caption_card_->set_corner(caption_->source());
  events_->reset();
  events_->add(frame_->events);
  show_code();

  columns_ = StepColumns(run_->steps());
  timeline_->show_lanes(play.cast.members(), columns_.edge_at(position),
                        static_cast<double>(columns_.size()));
  show_legend();
  show_branches();
  back_->setEnabled(position > 0);
  for (QPushButton* each : forward_) each->setEnabled(!run_->is_over());
  show_verdict();
  Q_EMIT progressed();
}

void StepMode::offer_ways(int row) {
  const auto thread = static_cast<Choice>(row);
  if (!frame_ || thread >= frame_->threads.size() || frame_->threads[thread].ways.empty()) return;
  stop_playing();
  QMenu& menu = passing_menu(this);
  const auto point_at = [this](const std::vector<std::size_t>& steps) {
    marks_.pointed_at = steps;
    timeline_->update();
  };
  std::vector<std::size_t> grounds;
  for (const core::Way& way : frame_->threads[thread].ways) {
    const QString words = as_sentence(way.words).chopped(1);
    QAction* choice = menu.addAction(
        way.reason.empty()
            ? words
            : qformat("{}: {}, as {}", words, way.is_allowed ? "allowed" : "forbidden", way.reason),
        this, [this, move = engine::Move(thread, way.departure)] {
          act([&](StepRun& run) { run.step(move); });
        });
    choice->setEnabled(way.is_allowed);
    if (grounds.empty()) grounds = way.grounds;
  }
  point_at(grounds);
  connect(&menu, &QMenu::aboutToHide, this, [point_at] { point_at({}); });
  menu.popup(threads_->viewport()->mapToGlobal(threads_->arrow_area(row).bottomLeft()));
}

void StepMode::show_memory(bool shown) {
  memory_->setVisible(shown);
  threads_->tell_of_older_stores(shown);
  marks_.happens_before = shown;
  if (run_) show_legend();
  timeline_->update();
}

void StepMode::show_legend() {
  timeline_card_->set_corner(
      qformat("step {} of {} · {}", grouped(run_->position()), grouped(run_->steps().size()),
              marks_.happens_before ? "shaded steps happen before it · solid arrows synchronise"
                                    : "hollow steps only look"));
}

void StepMode::show_code() {
  if (!frame_) return;
  std::vector<core::ThreadView> threads = frame_->threads;
  const core::ThreadView* selected = threads_->selected();
  std::source_location focus = selected != nullptr ? selected->where : std::source_location();
  if (const auto& violation = frame_->violation;
      violation && violation->where.line() != 0 && focus.line() == 0) {
    focus = violation->where;
    for (core::ThreadView& thread : threads) {
      if (thread.id == violation->thread) thread.where = focus;
    }
  }
  if (const auto& last = frame_->last_step; last && focus.line() == 0) focus = last->where;
  code_->show_threads(threads, focus);
  file_->set_text(qt(code_->file()));
}

void StepMode::show_branches() {
  const auto& branches = run_->branches();
  branches_->clear();
  for (std::size_t i = 0; i < branches.size(); ++i) {
    branches_->addItem(
        qformat("Branch {}: {}{}", i + 1, core::counted(branches[i].size(), "step"),
                i == 0 ? "" : qformat(", new from {}", run_->steps_shared_by(i) + 1)));
  }
  branches_->setCurrentIndex(static_cast<int>(run_->branch()));
}

void StepMode::show_verdict() {
  const Banner::Offer explore{"Explore", [this] { Q_EMIT wants_mode(ModeId::explore); }};
  const auto& misfit = run_->misfit();
  const QString refit = run_->is_as_saved() ? qt(sentence_for(run_->refit())) : "";
  const auto say = [&](Banner::Kind kind, const QString& text,
                       const std::vector<Banner::Offer>& offers = {}) {
    banner().say(kind, (text + " " + refit).trimmed(), offers);
  };
  if (document_.draft()) {
    banner().say(Banner::Kind::plain,
                 "A script is being edited. Until it is entered with no mistake, this is a run of "
                 "the scripts as they were.");
  } else if (searcher_.is_running()) {
    banner().say(Banner::Kind::plain, "Searching for the run.");
  } else if (const auto& violation = frame_->violation) {
    say(Banner::Kind::bad,
        qformat("Violated ({}). {}", violation->kind.name, as_sentence(violation->message)));
  } else if (misfit && run_->is_as_saved()) {
    banner().say(Banner::Kind::plain, as_sentence(misfit->sentence()),
                 {{"Search again", explore.take}});
  } else if (frame_->finished) {
    say(Banner::Kind::good,
        "Every thread has finished, and all promises were kept in this one order.", {explore});
  } else if (run_->is_at_limit()) {
    say(Banner::Kind::plain, qt(core::step_limit_sentence()));
  } else if (!refit.isEmpty()) {
    say(Banner::Kind::plain, {});
  } else {
    banner().dismiss();
  }
}

}  // namespace ringside::ui
