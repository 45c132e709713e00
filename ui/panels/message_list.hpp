#pragma once

#include <QAbstractScrollArea>
#include <QAccessibleInterface>
#include <memory>
#include <optional>

#include "haproxy/snapshot.hpp"

namespace ringside::ui {

/// A ring file's messages, oldest first. It reads only the rows on view, as there may be millions.
class MessageList final : public QAbstractScrollArea {
  Q_OBJECT

 public:
  MessageList();

  /// The same messages stay on view, unless that was the end, which it then follows.
  void show_snapshot(std::shared_ptr<const haproxy::Snapshot> snapshot);
  [[nodiscard]] std::optional<std::uint64_t> selected() const { return selected_; }
  void select(std::uint64_t message);

  // The rows on view, counted from the top, for a screen reader.
  [[nodiscard]] int row_count() const;
  [[nodiscard]] std::optional<int> selected_row() const;
  /// On the screen.
  [[nodiscard]] QRect area_of_row(int row) const;
  [[nodiscard]] QString words_of_row(int row) const;

 Q_SIGNALS:
  /// By the user, in this list.
  void chosen();

 private:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  void fit(std::optional<std::uint64_t> top);
  void choose(std::uint64_t message);
  [[nodiscard]] std::uint64_t message_at(int y) const;
  [[nodiscard]] QString text_of(std::uint64_t message) const;

  std::shared_ptr<const haproxy::Snapshot> snapshot_;
  std::optional<std::uint64_t> selected_;
};

/// A factory for Qt: shows a MessageList to screen readers, as a list of the rows on view.
[[nodiscard]] QAccessibleInterface* message_list_reader(const QString& class_name, QObject* object);

}  // namespace ringside::ui
