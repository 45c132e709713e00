#include "ui/panels/message_list.hpp"

#include <QAccessible>
#include <QMouseEvent>
#include <QScrollBar>

#include "model/wording.hpp"
#include "ui/panels/card.hpp"
#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

constexpr int message_height = 20;
constexpr std::size_t most_bytes_shown = 1000;

MessageList::MessageList() {
  QAccessible::installFactory(message_list_reader);
  setAccessibleName("Messages");
  setFrameShape(NoFrame);
  explain_points(*viewport(), [this](QPoint at) {
    return snapshot_ && message_at(at.y()) < snapshot_->end() ? text_of(message_at(at.y())) : "";
  });
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
}

void MessageList::show_snapshot(std::shared_ptr<const haproxy::Snapshot> snapshot) {
  const bool stays = snapshot_ && verticalScrollBar()->value() < verticalScrollBar()->maximum();
  const auto top = stays ? std::optional(message_at(0)) : std::nullopt;
  snapshot_ = std::move(snapshot);
  if (!snapshot_ || selected_ < snapshot_->first()) selected_.reset();
  fit(top);
}

void MessageList::fit(std::optional<std::uint64_t> top) {
  viewport()->update();
  if (!snapshot_) return;
  const auto row_of = [this](std::uint64_t message) {
    return static_cast<int>(std::min<std::uint64_t>(
        std::max(message, snapshot_->first()) - snapshot_->first(), INT_MAX));
  };
  QScrollBar& bar = *verticalScrollBar();
  bar.setPageStep(viewport()->height() / message_height);
  bar.setRange(0, std::max(0, row_of(snapshot_->end()) - bar.pageStep()));
  bar.setValue(top ? row_of(*top) : bar.maximum());
}

void MessageList::resizeEvent(QResizeEvent* /*event*/) { show_snapshot(snapshot_); }

std::uint64_t MessageList::message_at(int y) const {
  return snapshot_->first() + static_cast<std::uint64_t>(verticalScrollBar()->value()) +
         static_cast<std::uint64_t>(y / message_height);
}

QString MessageList::text_of(std::uint64_t message) const {
  Record record = snapshot_->message(message);
  auto& [first, second] = record.payload;
  first = first.first(std::min(first.size(), most_bytes_shown));
  second = second.first(std::min(second.size(), most_bytes_shown - first.size()));
  return printable(record.text());
}

void MessageList::select(std::uint64_t message) {
  selected_ = message;
  const auto rows = static_cast<std::uint64_t>(verticalScrollBar()->pageStep());
  const bool on_view = message >= message_at(0) && message < message_at(0) + rows;
  fit(on_view ? message_at(0) : message - std::min(message, rows / 2));
  if (const auto row = selected_row(); row && QAccessible::isActive()) {
    // A row keeps its place while the messages scroll through it.
    for (const auto type : {QAccessible::NameChanged, QAccessible::Focus}) {
      QAccessibleEvent event(this, type);
      event.setChild(*row);
      QAccessible::updateAccessibility(&event);
    }
  }
}

int MessageList::row_count() const {
  if (!snapshot_) return 0;
  const std::uint64_t rows = (viewport()->height() + message_height - 1) / message_height;
  return static_cast<int>(std::min(rows, snapshot_->end() - message_at(0)));
}

std::optional<int> MessageList::selected_row() const {
  if (!selected_ || std::cmp_greater_equal(*selected_ - message_at(0), row_count())) return {};
  return static_cast<int>(*selected_ - message_at(0));
}

QRect MessageList::area_of_row(int row) const {
  return {viewport()->mapToGlobal(QPoint(0, row * message_height)),
          QSize(viewport()->width(), message_height)};
}

QString MessageList::words_of_row(int row) const {
  if (row >= row_count()) return {};
  const std::uint64_t message = message_at(row * message_height);
  const unsigned readers = snapshot_->readers_at(snapshot_->message(message).at);
  const QString standing = readers == 0 ? "" : ", next for " + qt(core::counted(readers, "reader"));
  return qformat("Message {}{}: {}", message, standing, text_of(message));
}

void MessageList::choose(std::uint64_t message) {
  if (message < snapshot_->first() || message >= snapshot_->end()) return;
  select(message);
  Q_EMIT chosen();
}

void MessageList::mousePressEvent(QMouseEvent* event) {
  if (snapshot_) choose(message_at(event->pos().y()));
}

void MessageList::keyPressEvent(QKeyEvent* event) {
  if (!snapshot_ || (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down))
    return QAbstractScrollArea::keyPressEvent(event);
  const std::uint64_t from = selected_.value_or(message_at(0));
  choose(event->key() == Qt::Key_Up ? from - 1 : from + 1);
}

void MessageList::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme.card);
  if (!snapshot_) return;
  Canvas canvas(painter, theme);
  const double margin = Canvas::width_of(qformat("#{}", snapshot_->end()), 12) + 12;
  for (int y = 0; y < viewport()->height() && message_at(y) < snapshot_->end();
       y += message_height) {
    const std::uint64_t message = message_at(y);
    const QRectF row(0, y, viewport()->width(), message_height);
    const bool is_selected = message == selected_;
    if (is_selected) canvas.box(row, theme.accent, Qt::NoPen, 4);
    const unsigned readers = snapshot_->readers_at(snapshot_->message(message).at);
    canvas.text(row.adjusted(3, 0, 0, 0), qformat("#{}", message),
                {is_selected ? Qt::white : theme.muted, 12, Qt::AlignLeft});
    canvas.text(row.adjusted(margin, 0, readers > 0 ? -50 : -2, 0), text_of(message).left(300),
                {is_selected ? Qt::white : theme.text, 12, Qt::AlignLeft});
    if (readers == 0) continue;
    canvas.line(row.topLeft() + QPointF(0, 1), row.topRight() + QPointF(0, 1), QPen(theme.bad, 2));
    canvas.text(row.adjusted(0, 0, -3, 0), qformat("RC {}", readers),
                {theme.bad, 12, Qt::AlignRight, QFont::DemiBold});
  }
}

}  // namespace ringside::ui
