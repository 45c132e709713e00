#include "ui/modes/file_mode.hpp"

#include "structures/registry.hpp"
#include "ui/files/poster.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

FileMode::FileMode(Document& document) : Mode(ModeId::file, document) {
  follow_ = add_command("Follow", "Keep up with a running HAProxy", Qt::Key_Space,
                        [this] { start_reading(); });
  follow_->setCheckable(true);
  follow_->setChecked(true);
  add_key("Search", QKeySequence::Find, [this] { search_->setFocus(); });
  search_->setAccessibleName("Search");
  search_->setPlaceholderText("Search; Enter finds the next");
  summary_->setObjectName("summary");
  summary_->setFont(text_font(14));
  view_->body()->insertWidget(1, summary_);
  messages_card_->body()->addWidget(search_);
  messages_card_->body()->addWidget(messages_, 1);
  set_content(split(Qt::Horizontal, {{view_, 56}, {messages_card_, 44}}));

  connect(search_, &QLineEdit::returnPressed, this, [this] { find_next(); });
  connect(messages_, &MessageList::chosen, this, [this] { show_selected(); });
  connect(view_->surface, &ViewSurface::viewport_changed, this, [this] {
    const auto first = view_->surface->viewport().first;
    if (std::exchange(turned_to_, first) != first && first && snapshot_ &&
        snapshot_->first() < snapshot_->end()) {
      messages_->select(snapshot_->message_at(Offset{*first}));
    }
    redraw();
  });
}

void FileMode::open(const std::string& path) {
  path_ = path;
  snapshot_ = nullptr;
  frame_ = nullptr;
  messages_->show_snapshot(nullptr);
  view_->set_structure(core::structure_named("ring"));
  summary_->setText("Reading…");
  banner().dismiss();
  start_reading();
}

void FileMode::start_reading() {
  reader_.abandon();
  if (path_.empty() || (snapshot_ && !follow_->isChecked())) return;
  reader_.start(
      [this, path = path_, last = snapshot_,
       follows = follow_->isChecked()](const Job::Progress& job) {
        haproxy::watch(path, last, job.stop, [&](const auto& snapshot, const std::string& remark) {
          job.report([=, this] { show_snapshot(snapshot, qt(remark)); });
          return follows;
        });
        return true;
      },
      [this](const Job::Result<bool>& end) {
        if (!end) banner().remark(Banner::Kind::bad, as_sentence(end.error()));
      });
}

void FileMode::show_snapshot(const SnapshotPointer& snapshot, const QString& remark) {
  if (!remark.isEmpty()) banner().remark(Banner::Kind::plain, remark);
  if (std::exchange(snapshot_, snapshot) == snapshot) return;
  summary_->setText(qt(snapshot->summary()));
  set_style_property(*summary_, "verdict", snapshot->damage().empty() ? "" : "violated");
  view_->set_heading(qt(stand_in_for(*snapshot).title));
  messages_->show_snapshot(snapshot);
  redraw();
}

void FileMode::show_selected() {
  const auto selected = messages_->selected();
  if (selected)
    view_->surface->turn_to(turned_to_.emplace(number(snapshot_->message(*selected).at)));
  redraw();
}

void FileMode::find_next() {
  if (!snapshot_) return;
  const auto found =
      snapshot_->find(search_->text().toStdString(), messages_->selected().value_or(0) + 1);
  messages_card_->set_corner(found ? "" : "no message has that text");
  if (!found) return;
  messages_->select(*found);
  show_selected();
}

void FileMode::redraw() {
  if (!snapshot_) return;
  frame_ = std::make_shared<core::Frame>(
      snapshot_->frame(view_->surface->viewport(), messages_->selected()));
  view_->show_frame(frame_);
  Q_EMIT progressed();
}

core::Scenario FileMode::scenario_on_view() const { return stand_in_for(*snapshot_); }

}  // namespace ringside::ui
