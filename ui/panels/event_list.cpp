#include "ui/panels/event_list.hpp"

#include <QScrollBar>

#include "ui/panels/card.hpp"
#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

constexpr int row_height = 21;
constexpr std::size_t most_rows = 500;

QString EventList::Row::text() const {
  return left_out > 0 ? qformat("{} left out", grouped(left_out)) : qt(event.text);
}

EventList::EventList() {
  setObjectName("events");
  setAccessibleName("Events");
  setFrameShape(NoFrame);
  setMinimumHeight(least_list_height);
  explain_points(*viewport(), [this](QPoint at) {
    return lines().value(verticalScrollBar()->value() + at.y() / row_height);
  });
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
}

void EventList::add(const std::vector<core::EventView>& events, std::uint64_t left_out) {
  if (events.empty() && left_out == 0) return;
  const std::size_t before = rows_.size();
  if (left_out > 0) {
    if (rows_.empty() || rows_.front().left_out == 0) rows_.emplace_front();
    rows_.front().left_out += left_out;
  }
  for (const core::EventView& event : events) rows_.push_front({event});
  const auto added = static_cast<int>(rows_.size() - before);
  rows_.resize(std::min(rows_.size(), most_rows));
  fit_scroll_bar();
  // Someone who has scrolled down is reading, so their rows stay where they are.
  QScrollBar& bar = *verticalScrollBar();
  if (bar.value() > 0) bar.setValue(bar.value() + added);
  viewport()->update();
}

void EventList::reset() {
  rows_.clear();
  fit_scroll_bar();
  viewport()->update();
}

QStringList EventList::lines() const {
  QStringList lines;
  for (const Row& row : rows_) lines << (qt(row.event.thread.name) + " " + row.text()).trimmed();
  return lines;
}

void EventList::fit_scroll_bar() {
  const int visible = viewport()->height() / row_height;
  verticalScrollBar()->setPageStep(visible);
  verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(rows_.size()) - visible));
}

void EventList::resizeEvent(QResizeEvent* /*event*/) { fit_scroll_bar(); }

void EventList::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme.card);
  Canvas canvas(painter, theme);
  QRectF area(0, 0, viewport()->width(), row_height);
  for (auto i = static_cast<std::size_t>(verticalScrollBar()->value());
       i < rows_.size() && area.bottom() <= viewport()->height();
       ++i, area.translate(0, row_height)) {
    const Row& row = rows_[i];
    QColor ink = row.event.tone == core::Tone::trouble ? theme.bad : theme.text;
    if (row.left_out > 0) {
      ink = theme.muted;
    } else {
      canvas.badge({10, area.center().y()}, row.event.thread, 9);
    }
    canvas.text(area.adjusted(26, 0, 0, 0), row.text(), {ink, 12, Qt::AlignLeft});
  }
}

}  // namespace ringside::ui
