
#include <QAccessibleWidget>

#include "ui/panels/message_list.hpp"

namespace ringside::ui {

namespace {

class ReadableRow final : public QAccessibleInterface {
 public:
  ReadableRow(MessageList& list, int row) : list_(list), row_(row) {}

  [[nodiscard]] bool isValid() const override { return true; }
  [[nodiscard]] QObject* object() const override { return nullptr; }
  [[nodiscard]] QWindow* window() const override { return parent()->window(); }
  [[nodiscard]] QAccessible::Role role() const override { return QAccessible::ListItem; }
  [[nodiscard]] QRect rect() const override { return list_.area_of_row(row_); }
  [[nodiscard]] QString text(QAccessible::Text kind) const override {
    return kind == QAccessible::Name ? list_.words_of_row(row_) : QString();
  }
  void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}
  [[nodiscard]] QAccessible::State state() const override {
    QAccessible::State state;
    state.focusable = state.selectable = 1;
    state.selected = list_.selected_row() == row_;
    state.focused = state.selected && list_.hasFocus();
    return state;
  }

  [[nodiscard]] QAccessibleInterface* parent() const override {
    return QAccessible::queryAccessibleInterface(&list_);
  }
  [[nodiscard]] int childCount() const override { return 0; }
  [[nodiscard]] QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
  [[nodiscard]] QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override {
    return nullptr;
  }
  [[nodiscard]] int indexOfChild(const QAccessibleInterface* /*child*/) const override {
    return -1;
  }

 private:
  MessageList& list_;
  int row_;
};

class ReadableList final : public QAccessibleWidget {
 public:
  explicit ReadableList(MessageList& list)
      : QAccessibleWidget(&list, QAccessible::List), list_(list) {}
  ~ReadableList() override { std::ranges::for_each(rows_, QAccessible::deleteAccessibleInterface); }

  [[nodiscard]] int childCount() const override { return list_.row_count(); }
  [[nodiscard]] QAccessibleInterface* child(int row) const override {
    if (row < 0 || row >= childCount()) return nullptr;
    while (rows_.size() <= row) {
      auto* next = new ReadableRow(list_, static_cast<int>(rows_.size()));
      rows_ << QAccessible::registerAccessibleInterface(next);
    }
    return QAccessible::accessibleInterface(rows_[row]);
  }
  [[nodiscard]] int indexOfChild(const QAccessibleInterface* child) const override {
    const auto found = std::ranges::find(rows_, child, QAccessible::accessibleInterface);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
  }
  [[nodiscard]] QAccessibleInterface* focusChild() const override {
    return list_.hasFocus() ? child(list_.selected_row().value_or(-1)) : nullptr;
  }

 private:
  MessageList& list_;
  mutable QList<QAccessible::Id> rows_;  // which Qt owns
};

}  // namespace

QAccessibleInterface* message_list_reader(const QString& /*class_name*/, QObject* object) {
  auto* list = qobject_cast<MessageList*>(object);
  return list != nullptr ? new ReadableList(*list) : nullptr;
}

}  // namespace ringside::ui
