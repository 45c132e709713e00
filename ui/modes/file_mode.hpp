#pragma once

#include <QLineEdit>

#include "haproxy/watch.hpp"
#include "ui/modes/mode.hpp"
#include "ui/panels/message_list.hpp"

namespace ringside::ui {

/// An HAProxy ring file, in the ring's view, beside its messages.
class FileMode final : public Mode {
  Q_OBJECT

 public:
  explicit FileMode(Document& document);

  void open(const std::string& path);
  [[nodiscard]] FramePointer frame() const override { return frame_; }

 private:
  using SnapshotPointer = haproxy::SnapshotPointer;

  void reload(Document::Change /*change*/) override {}
  [[nodiscard]] core::Scenario scenario_on_view() const override;
  void resume() override { start_reading(); }
  void suspend() override { reader_.abandon(); }

  void start_reading();
  void show_snapshot(const SnapshotPointer& snapshot, const QString& remark);
  void show_selected();
  void find_next();
  void redraw();

  ViewCard* view_ = new ViewCard;
  MessageList* messages_ = new MessageList;
  Card* messages_card_ = new Card("Messages");
  QLabel* summary_ = wrapping_label();
  QLineEdit* search_ = new QLineEdit;
  QPushButton* follow_ = nullptr;

  std::string path_;
  SnapshotPointer snapshot_;
  FramePointer frame_;
  std::optional<std::uint64_t> turned_to_;
  Job reader_{post_to(this)};
};

}  // namespace ringside::ui
