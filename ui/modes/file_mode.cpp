#include "ui/modes/file_mode.hpp"

#include <ringside/sync/parking.hpp>

#include "scenario/bad_input.hpp"
#include "ui/files/poster.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using haproxy::RingFile;
using haproxy::Snapshot;

namespace {

constexpr std::chrono::milliseconds reading_interval{50};
// Below this a ring is read again even if its header is the same, to see its readers move.
constexpr std::uint64_t quickly_read_bytes = 4 << 20;

}  // namespace

FileMode::FileMode(Document& document) : Mode("File", document) {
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
  view_->set_structure(scenario::structure_named("ring"));
  summary_->setText("Reading…");
  banner().dismiss();
  start_reading();
}

void FileMode::stop_reading() {
  ++job_;
  reader_ = {};
}

void FileMode::start_reading() {
  stop_reading();
  if (path_.empty() || (snapshot_ && !follow_->isChecked())) return;
  run_in_background(
      reader_, [this, path = path_, last = snapshot_, follows = follow_->isChecked(),
                job = job_](const std::stop_token& stop) { read(path, last, follows, job, stop); });
}

/// On the reading thread.
void FileMode::read(const std::string& path, SnapshotPointer last, bool follows, std::uint64_t job,
                    const std::stop_token& stop) {
  std::unique_ptr<RingFile> file;
  native::Parking bed;
  do {
    const Deadline began = deadline_after(std::chrono::seconds(0));
    QString remark;
    try {
      // A mere check of the configuration leaves an empty file, while the old one is still written.
      const bool restarted = file && file->was_replaced() && RingFile(path).header().used > 1;
      if (!file || restarted) file = std::make_unique<RingFile>(path);
      if (restarted)
        remark =
            "A new file has taken the place of the old one, as happens when HAProxy restarts. "
            "What the old process still logs goes to the file whose name ends in .bak.";
      if (restarted || !last || last->header().size <= quickly_read_bytes ||
          last->header() != file->header()) {
        last = std::make_shared<Snapshot>(*file, restarted ? nullptr : last.get());
        if (last->missed_some())
          remark =
              "Messages were missed, as the writer went round the whole ring between two looks.";
      }
    } catch (const std::exception& error) {
      remark = error.what();
    }
    QMetaObject::invokeMethod(
        this,
        [=, this] {
          if (job == job_) show_snapshot(last, remark);
        },
        Qt::QueuedConnection);
    // A large ring is read less often, so that following takes at most a fifth of a core.
    bed.sleep(
        {}, [] { return false; },
        deadline_after(reading_interval + 4 * (std::chrono::steady_clock::now() - began)), stop);
  } while (follows && !stop.stop_requested());
}

void FileMode::show_snapshot(const SnapshotPointer& snapshot, const QString& remark) {
  if (!remark.isEmpty()) banner().remark(Banner::Kind::plain, remark);
  if (std::exchange(snapshot_, snapshot) == snapshot) return;
  summary_->setText(qt(snapshot->summary()));
  set_style_property(*summary_, "verdict", snapshot->damage().empty() ? "" : "violated");
  view_->set_heading(qt(snapshot->as_scenario().title));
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
  frame_ = std::make_shared<scenario::Frame>(
      snapshot_->frame(view_->surface->viewport(), messages_->selected()));
  view_->show_frame(frame_);
  Q_EMIT progressed();
}

void FileMode::export_to(const std::string& path) {
  if (!snapshot_) throw scenario::BadInput(path, "there is no picture to export yet");
  Poster{snapshot_->as_scenario(), {1920, 1080}, Theme::current()}.save(path, *frame_);
}

}  // namespace ringside::ui
