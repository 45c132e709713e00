#include "ui/panels/thread_list.hpp"

#include <QMouseEvent>
#include <QStyledItemDelegate>

#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

using core::ThreadView;
using ThreadState = engine::ThreadReport::State;

namespace {

QRect button_in(const QRect& row) { return {row.right() - 58, row.top() + 3, 56, 21}; }

QRect arrow_in(const QRect& row) { return {row.right() - 79, row.top() + 3, 19, 21}; }

QString status_of(const ThreadView& thread) {
  QString status = qt(thread.status);
  if (thread.leaving) return "leaving; " + status;
  if (!thread.frozen) return status;
  return thread.locks.empty() ? "frozen; " + status
                              : "frozen, holding " + qt(thread.locks.back().words);
}

QString or_else(const ThreadView& thread) {
  return thread.other_way() == nullptr ? "" : ", or " + qt(thread.other_way()->words);
}

}  // namespace

class ThreadList::Model final : public QAbstractListModel {
 public:
  using QAbstractListModel::QAbstractListModel;

  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(threads.size());
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const ThreadView& thread = at(index);
    const QString text = qt(thread.name) + ": " + status_of(thread) + or_else(thread);
    if (role == Qt::ToolTipRole)
      return plain_tooltip(text + "\n" + grouped(thread.operations) + " operations so far");
    return role == Qt::DisplayRole || role == Qt::AccessibleTextRole ? text : QVariant();
  }
  [[nodiscard]] const ThreadView& at(const QModelIndex& index) const {
    return threads.at(static_cast<std::size_t>(index.row()));
  }
  void replace(const std::vector<ThreadView>& fresh) {
    beginResetModel();
    threads = fresh;
    endResetModel();
  }

  /// One who has asked about memory is also shown what is forbidden.
  [[nodiscard]] bool has_arrow(const ThreadView& thread) const {
    return tells_of_older_stores ? !thread.ways.empty() : thread.other_way() != nullptr;
  }

  std::vector<ThreadView> threads;
  bool tells_of_older_stores = false;
};

class ThreadList::Delegate final : public QStyledItemDelegate {
 public:
  Delegate(Model& model, Button kind) : QStyledItemDelegate(&model), model_(model), kind_(kind) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                               const QModelIndex& /*index*/) const override {
    return {100, kind_ == Button::step ? 76 : 51};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const ThreadView& thread = model_.at(index);
    const Theme& theme = Theme::current();
    const QRectF row = option.rect;
    painter->save();
    Canvas canvas(*painter, theme);
    if (option.state.testFlag(QStyle::State_Selected)) {
      const bool focused = option.state.testFlag(QStyle::State_HasFocus);
      canvas.box(row.adjusted(0.5, 0.5, -0.5, -1), theme.inset,
                 focused ? QPen(theme.line) : QPen(Qt::NoPen));
    }
    canvas.badge(row.topLeft() + QPointF(15, 15), thread, 11, thread.frozen);
    const QRectF title(row.left() + 32, row.top() + 3,
                       row.width() - (model_.has_arrow(thread) ? 114 : 96), 21);
    const double name_width = Canvas::width_of(qt(thread.name), 13, QFont::Medium) + 7;
    canvas.text(title, qt(thread.name), {theme.text, 13, Qt::AlignLeft, QFont::Medium});
    if (name_width < title.width() - 20) {
      canvas.text(title.adjusted(name_width, 0, 0, 0), qt(thread.activity),
                  {theme.muted, 12, Qt::AlignLeft});
    }
    const bool stuck = thread.frozen || thread.state == ThreadState::waiting;
    canvas.paragraph(row.adjusted(32, 23, -2, 0),
                     status_of(thread) + (model_.tells_of_older_stores ? or_else(thread) : ""),
                     {stuck ? theme.bad : theme.muted, kind_ == Button::step ? 12 : 11,
                      Qt::AlignLeft | Qt::AlignTop});
    paint_button(canvas, thread, index.row(), button_in(option.rect));
    if (model_.has_arrow(thread))
      paint_arrow(canvas, arrow_in(option.rect), thread.other_way() != nullptr);
    painter->restore();
  }

 private:
  void paint_arrow(Canvas& canvas, const QRectF& area, bool has_choice) const {
    const Theme& theme = canvas.theme;
    const bool stands_out = has_choice && model_.tells_of_older_stores;
    canvas.box(area, stands_out ? theme.changed : theme.control, Qt::NoPen, 5);
    const QPen pen(stands_out ? Theme::ink_on(theme.changed) : theme.muted, 1.6);
    for (const double side : {-4, 4})
      canvas.line(area.center() + QPointF(side, -2), area.center() + QPointF(0, 2), pen);
  }

  void paint_button(Canvas& canvas, const ThreadView& thread, int row, const QRectF& area) const {
    const Theme& theme = canvas.theme;
    if (kind_ == Button::freeze) {
      if (thread.state == ThreadState::done) return;
      canvas.box(area, thread.frozen ? theme.accent : theme.control, Qt::NoPen, 5);
      canvas.text(area, thread.frozen ? "Thaw" : "Freeze",
                  {thread.frozen ? Qt::white : theme.text, 12});
    } else if (thread.can_step) {
      canvas.box(area, theme.accent, Qt::NoPen, 5);
      canvas.text(area, row < 9 ? qformat("Step ({})", row + 1) : "Step", {Qt::white, 12});
    }
  }

  Model& model_;
  Button kind_;
};

ThreadList::ThreadList(Button kind) : model_(new Model(this)) {
  setObjectName("threads");
  setAccessibleName("Threads");
  setModel(model_);
  setItemDelegate(new Delegate(*model_, kind));
  setUniformItemSizes(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(40);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &ThreadList::selection_moved);
}

void ThreadList::show_threads(const std::vector<ThreadView>& threads) {
  if (std::ranges::equal(threads, model_->threads, {}, &ThreadView::id, &ThreadView::id)) {
    model_->threads = threads;
    return viewport()->update();
  }
  const core::ThreadId chosen = selected() != nullptr ? selected()->id : core::ThreadId{};
  model_->replace(threads);
  const auto kept = std::ranges::find(threads, chosen, &ThreadView::id);
  if (kept != threads.end())
    setCurrentIndex(model_->index(static_cast<int>(kept - threads.begin())));
  Q_EMIT selection_moved();
}

const ThreadView* ThreadList::selected() const {
  const QModelIndexList rows = selectionModel()->selectedRows();
  return rows.isEmpty() ? nullptr : &model_->at(rows.front());
}

QRect ThreadList::button_area(int row) const { return button_in(visualRect(model_->index(row))); }

QRect ThreadList::arrow_area(int row) const { return arrow_in(visualRect(model_->index(row))); }

void ThreadList::tell_of_older_stores(bool tell) {
  model_->tells_of_older_stores = tell;
  viewport()->update();
}

void ThreadList::mousePressEvent(QMouseEvent* event) {
  const QModelIndex index = indexAt(event->pos());
  QListView::mousePressEvent(event);
  if (!index.isValid()) return;
  if (button_area(index.row()).contains(event->pos())) return Q_EMIT pressed_for(index.row());
  if (model_->has_arrow(model_->at(index)) && arrow_area(index.row()).contains(event->pos()))
    Q_EMIT wants_ways(index.row());
}

// Two quick clicks are two steps.
void ThreadList::mouseDoubleClickEvent(QMouseEvent* event) { mousePressEvent(event); }

void ThreadList::keyPressEvent(QKeyEvent* event) {
  const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (!is_enter || !currentIndex().isValid()) return QListView::keyPressEvent(event);
  Q_EMIT pressed_for(currentIndex().row());
}

}  // namespace ringside::ui
