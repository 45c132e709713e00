#include "ui/lessons/guide.hpp"

#include <QLineEdit>
#include <QScopedValueRollback>

#include "model/wording.hpp"
#include "ui/lessons/lesson_list.hpp"
#include "ui/panels/wrapping_button.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Move;
using Fit = core::Page::Fit;

Guide::Guide(Document& document, QSettings& settings, std::function<Mode&()> mode_on_view)
    : Card(" "), document_(document), settings_(settings), mode_(std::move(mode_on_view)) {
  QPushButton* leave = button("Leave");
  next_->setObjectName("primary");
  next_->setAutoDefault(true);
  for (QPushButton* each : {hint_, show_me_, back_, next_, leave}) header()->addWidget(each);
  body()->addWidget(text_);
  auto* row = tight<QHBoxLayout>(nullptr, 10);
  row->addLayout(choices_);
  row->addWidget(reply_, 1);
  body()->addLayout(row);
  connect(hint_, &QPushButton::clicked, this, [this] { give_hint(); });
  connect(show_me_, &QPushButton::clicked, this, [this] { show_me(); });
  connect(back_, &QPushButton::clicked, this, [this] { go_back(); });
  connect(next_, &QPushButton::clicked, this, [this] { go_on(); });
  connect(leave, &QPushButton::clicked, this, [this] { end(); });
  connect(&document, &Document::changed, this, [this](Document::Change change) {
    if (page() == nullptr || turning_) return;
    if (change == Document::Change::opened) return end();
    // What is typed for an exercise is not work to be asked about later.
    document_.mark_saved();
  });
  hide();
}

void Guide::begin(core::Lesson lesson) {
  lesson_ = std::move(lesson);
  steps_taken_ = 0;
  show();
  turn_to(0);
}

void Guide::end() {
  if (page() != nullptr) Q_EMIT ending();
  lesson_ = {};
  hide();
  Q_EMIT turned();
}

void Guide::turn_to(std::size_t page) {
  page_ = page;
  const core::Page& now = lesson_.pages[page];
  {
    const QScopedValueRollback guard(turning_, true);
    if (now.scenario) document_.open(*now.scenario);
    if (now.mode) Q_EMIT wants_mode(*now.mode);
  }
  watcher_ = core::Watcher(now.until);
  hints_given_ = 0;
  was_shown_ = false;
  done_ = at_dead_end_ = false;
  set_heading(qt(lesson_.title));
  set_corner((now.par ? qformat("par is {} · ", core::counted(*now.par, "step")) : "") +
             qformat("page {} of {}", page + 1, lesson_.pages.size()));
  text_->setText(qt(now.text));
  say(now.until.empty() ? "" : "Your turn.");
  clear(*choices_);
  for (std::size_t i = 0; i < now.choices.size(); ++i) {
    QPushButton* choice = new WrappingButton(qt(now.choices[i]).replace("&", "&&"));
    connect(choice, &QPushButton::clicked, this, [this, i] { answer(i); });
    choices_->addWidget(choice);
    choice->setAutoDefault(true);
  }
  hint_->setVisible(!now.hints.empty());
  show_me_->setVisible(!now.show_me.empty());
  show_me_->setEnabled(true);
  next_->setEnabled(false);
  next_->setText(page + 1 == lesson_.pages.size() ? "Finish" : "Continue");
  Q_EMIT turned();
  (now.choices.empty() ? &mode_() : choices_->itemAt(0)->widget())->setFocus();
  if (now.until.empty() && now.choices.empty()) succeed();
  if (now.fit == Fit::impossible && !now.until.empty())
    let_pass("It waits for words that are no longer said.");
  observe();
}

void Guide::observe() {
  if (page() == nullptr || done_ || turning_ || page()->until.empty()) return;
  const FramePointer frame = mode_().frame();
  // A challenge is to be broken by hand, and not by Explore.
  if (page()->par && mode_().id != ModeId::step) return;
  if (watcher_.sees_it_done(document_.scenario(), frame.get(), mode_().outcome())) return succeed();
  if (next_->isEnabled()) return;
  const auto& moves = page()->show_me;
  const bool is_stuck = mode_().id == ModeId::step && frame &&
                        std::ranges::none_of(frame->threads, &core::ThreadView::can_step);
  const bool takes_steps = moves.empty() || (moves.front().kind != Move::Kind::mode &&
                                             moves.front().kind != Move::Kind::set);
  const bool is_dead_end = is_stuck && takes_steps;
  if (is_dead_end && page()->fit != Fit::current && (was_shown_ || moves.empty()))
    return let_pass("Go Back and try another way; if none does it, that is why.");
  if (std::exchange(at_dead_end_, is_dead_end) != is_dead_end)
    say(is_dead_end ? "That did not do it. Go Back, or Reset, and try another way." : "Your turn.");
}

void Guide::answer(std::size_t choice) {
  if (done_) return;
  choice == page()->answer ? succeed() : say("Not quite. Think again.", "violated");
}

void Guide::succeed() {
  done_ = true;
  QString reply = (page()->choices.empty() ? "" : qt(page()->choices[page()->answer]) + ". ") +
                  qt(page()->after);
  if (const auto par = page()->par; par && !was_shown_) {
    steps_taken_ = mode_().scenario_to_save().schedule.size();
    reply += qformat(" You took {}, and par is {}.", core::counted(steps_taken_, "step"), *par);
  }
  say(reply, "holds");
  clear(*choices_);
  show_me_->setEnabled(false);
  next_->setEnabled(true);
  // So that Enter goes on. Not from a field, where the student may be typing.
  if (qobject_cast<QLineEdit*>(window()->focusWidget()) == nullptr) next_->setFocus();
}

void Guide::let_pass(const QString& reason) {
  say("This page was written for an earlier Ringside. " + reason + " You may go on.");
  next_->setEnabled(true);
}

void Guide::give_hint() {
  const auto& hints = page()->hints;
  const std::size_t index = hints_given_++ % hints.size();
  if (!done_) say(qformat("Hint {} of {}: {}", index + 1, hints.size(), hints[index]));
}

void Guide::show_me() {
  // Once only, as a second go would undo a trouble. Previous sets the page up again.
  show_me_->setEnabled(false);
  was_shown_ = true;
  const core::Page shown = *page();
  if (shown.scenario && shown.mode == ModeId::step) {
    const QScopedValueRollback guard(turning_, true);
    document_.open(shown.solved.value_or(*shown.scenario));
    Q_EMIT wants_mode(ModeId::step);
  }
  for (const Move& move : shown.show_me) {
    if (move.kind == Move::Kind::set) document_.set_text(move.setting.key, qt(move.setting.value));
    if (move.kind == Move::Kind::mode) Q_EMIT wants_mode(move.mode);
    mode_().obey(move);
  }
  const Move::Kind last = shown.show_me.back().kind;
  if (!done_ && shown.fit != Fit::current &&
      (last == Move::Kind::step || last == Move::Kind::finish))
    let_pass("Its steps no longer lead to what it waits for.");
}

void Guide::go_on() {
  if (!done_ && !page()->choices.empty()) return succeed();
  if (!next_->isEnabled()) return show_me_->isHidden() ? void() : show_me_->click();
  if (page_ + 1 < lesson_.pages.size()) return turn_to(page_ + 1);
  const QString key = progress_key(lesson_.name);
  const std::size_t best = settings_.value(key).toULongLong();
  settings_.setValue(
      key, static_cast<qulonglong>(best == 0 || steps_taken_ == 0 ? best + steps_taken_
                                                                  : std::min(best, steps_taken_)));
  end();
  Q_EMIT wants_mode(ModeId::lessons);
}

/// A page that opens no scenario carries on from the one before, so it cannot be gone back to.
void Guide::go_back() {
  std::size_t page =
      page_ == 0 || (was_shown_ && lesson_.pages[page_].scenario) ? page_ : page_ - 1;
  while (!lesson_.pages[page].scenario) --page;
  turn_to(page);
}

void Guide::say(const QString& text, const char* verdict) {
  reply_->setText(text);
  set_style_property(*reply_, "verdict", verdict);
}

}  // namespace ringside::ui
