#pragma once

#include <QAbstractScrollArea>
#include <deque>
#include <vector>

#include "model/frame.hpp"

namespace ringside::ui {

/// What each operation came to, newest first.
class EventList final : public QAbstractScrollArea {
 public:
  EventList();

  void add(const std::vector<core::EventView>& events, std::uint64_t left_out = 0);
  void reset();
  /// As plain lines, newest first.
  [[nodiscard]] QStringList lines() const;

 private:
  struct Row {
    core::EventView event;
    std::uint64_t left_out = 0;  ///< If so, it stands for that many.

    [[nodiscard]] QString text() const;
  };

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void fit_scroll_bar();

  std::deque<Row> rows_;
};

}  // namespace ringside::ui
