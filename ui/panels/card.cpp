#include "ui/panels/card.hpp"

#include <QHelpEvent>
#include <QStyle>
#include <QStylePainter>
#include <QToolTip>
#include <QWheelEvent>

#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

QLabel* plain_label(const QString& text, const char* style) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setObjectName(style);
  return label;
}

QLabel* wrapping_label(const QString& text, const char* style) {
  QLabel* label = plain_label(text, style);
  label->setWordWrap(true);
  label->setMinimumWidth(40);
  return label;
}

QPushButton* button(const QString& text, const QString& help) {
  auto* made = new QPushButton(text);
  made->setToolTip(plain_tooltip(help));
  // A click does not take the focus, so that the space bar goes on meaning pause.
  made->setFocusPolicy(Qt::TabFocus);
  return made;
}

QScrollArea* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setMinimumHeight(least_list_height);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

QSplitter* split(Qt::Orientation orientation,
                 std::initializer_list<std::pair<QWidget*, int>> parts) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(8);
  splitter->setChildrenCollapsible(false);
  QList<int> sizes;
  for (const auto& [part, weight] : parts) {
    splitter->addWidget(part);
    sizes << weight * 100;
  }
  splitter->setSizes(sizes);
  return splitter;
}

void explain_points(QWidget& widget, std::function<QString(QPoint)> text_at) {
  struct Explainer final : QObject {
    using QObject::QObject;
    bool eventFilter(QObject* watched, QEvent* event) override {
      if (event->type() != QEvent::ToolTip) return false;
      const auto* help = static_cast<QHelpEvent*>(event);
      QToolTip::showText(help->globalPos(), plain_tooltip(text_at(help->pos())),
                         static_cast<QWidget*>(watched));
      return true;
    }
    std::function<QString(QPoint)> text_at;
  };
  auto* explainer = new Explainer(&widget);
  explainer->text_at = std::move(text_at);
  widget.installEventFilter(explainer);
}

void set_style_property(QWidget& widget, const char* name, const QVariant& value) {
  widget.setProperty(name, value);
  widget.style()->polish(&widget);
}

void clear(QLayout& layout) {
  while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
    if (item->layout() != nullptr) clear(*item->layout());
    if (QWidget* widget = item->widget()) {
      // Hiding takes the focus away, which an editor would report as an edit.
      widget->blockSignals(true);
      for (QObject* part : widget->findChildren<QObject*>()) part->blockSignals(true);
      widget->hide();
      widget->deleteLater();
    }
  }
}

Ticker::Ticker(Qt::Alignment alignment) : alignment_(alignment) {
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setFixedHeight(18);
}

void Ticker::set_text(const QString& text) {
  if (std::exchange(text_, text) != text) update();
}

void Ticker::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  Canvas(painter, Theme::current())
      .text(rect().adjusted(0, 0, -1, 0), text_, {Theme::current().muted, 12, alignment_});
}

Dropdown::Dropdown(const QString& name) {
  setAccessibleName(name);
  setFocusPolicy(Qt::TabFocus);
  setMaxVisibleItems(24);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(4);
}

void Dropdown::paintEvent(QPaintEvent* /*event*/) {
  QStylePainter painter(this);
  QStyleOptionComboBox option;
  initStyleOption(&option);
  const QRect field =
      style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
  option.currentText = fontMetrics().elidedText(
      currentIndex() < 0 ? placeholderText() : currentText(), Qt::ElideRight, field.width());
  painter.drawComplexControl(QStyle::CC_ComboBox, option);
  painter.drawControl(QStyle::CE_ComboBoxLabel, option);
  const QPointF tip(width() - 12, height() / 2.0 + 3);
  QPainterPath arrow(tip);
  arrow.lineTo(tip + QPointF(-4, -5));
  arrow.lineTo(tip + QPointF(4, -5));
  Canvas(painter, Theme::current()).shape(arrow, Theme::current().muted);
}

void Dropdown::wheelEvent(QWheelEvent* event) {
  hasFocus() ? QComboBox::wheelEvent(event) : event->ignore();
}

Card::Card(const QString& heading, QWidget* content) : heading_(plain_label(heading, "heading")) {
  setObjectName("card");
  body_->setContentsMargins(12, 10, 12, 10);
  body_->setSpacing(6);
  body_->addLayout(header_);
  heading_->setMinimumWidth(20);  // or a long title would widen the window
  header_->addWidget(heading_);
  header_->addWidget(corner_, 1);
  if (heading.isEmpty()) {
    heading_->hide();
    corner_->hide();
  }
  if (content != nullptr) body_->addWidget(content, 1);
}

}  // namespace ringside::ui
