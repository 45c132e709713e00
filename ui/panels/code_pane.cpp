#include "ui/panels/code_pane.hpp"

#include <QMouseEvent>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "files/source_text.hpp"
#include "ui/panels/order_menu.hpp"
#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

namespace {

constexpr int gutter_width = 40;

class Highlighter final : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 private:
  void highlightBlock(const QString& text) override {
    static const QRegularExpression parts(
        R"((//.*)|(std::memory_order_\w+)|\b(?:if|else|for|while|do|return|break|try|catch|throw|const|auto|void|bool|template|class|struct|using|static)\b)");
    const Theme& theme = Theme::current();
    for (const QRegularExpressionMatch& match : parts.globalMatch(text)) {
      QColor colour = theme.thread(1);
      if (match.hasCaptured(1)) colour = theme.muted;
      if (match.hasCaptured(2)) colour = theme.good;
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                colour);
    }
  }
};

}  // namespace

CodeText::CodeText(const QString& name) : highlighter_(new Highlighter(document())) {
  setAccessibleName(name);
  setReadOnly(true);
  setUndoRedoEnabled(false);
  setFont(code_font(11));
  setTabChangesFocus(true);
  setFocusPolicy(Qt::TabFocus);
}

void CodeText::set_code(const QString& code) {
  const double letter = QFontMetricsF(font()).horizontalAdvance(' ');
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  cursor.select(QTextCursor::Document);
  cursor.removeSelectedText();
  for (bool first = true; const QString& line : code.split('\n')) {
    const double hang = letter * static_cast<double>(line.size() - line.trimmed().size() + 4);
    QTextBlockFormat format;
    format.setLeftMargin(hang);
    format.setTextIndent(-hang);
    std::exchange(first, false) ? cursor.setBlockFormat(format) : cursor.insertBlock(format);
    cursor.insertText(line);
  }
  cursor.endEditBlock();
  moveCursor(QTextCursor::Start);
}

void CodeText::changeEvent(QEvent* event) {
  QTextEdit::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) highlighter_->rehighlight();
}

CodePane::CodePane(Document* document)
    : CodeText("Source code"), scenario_(document), gutter_(new QWidget(this)) {
  setObjectName("source");
  setMouseTracking(true);
  setViewportMargins(gutter_width, 0, 0, 0);
  gutter_->installEventFilter(this);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, gutter_, [this] { gutter_->update(); });
}

void CodePane::show_threads(const std::vector<core::ThreadView>& threads,
                            const std::source_location& focus) {
  show_file(focus.line() != 0 ? focus.file_name() : file_);
  const auto cursor_at = [this](const std::source_location& where) {
    return QTextCursor(document()->findBlockByNumber(static_cast<int>(where.line()) - 1));
  };
  here_.clear();
  QList<QTextEdit::ExtraSelection> marks;
  for (const core::ThreadView& thread : threads) {
    if (thread.where.line() == 0 || thread.where.file_name() != file_) continue;
    here_.push_back(thread);
    QTextEdit::ExtraSelection mark{cursor_at(thread.where), {}};
    mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    mark.format.setBackground(faded(Theme::current().thread(thread.colour), 0.25F));
    marks << mark;
  }
  for (const core::Knob* knob : knobs_) {
    QTextEdit::ExtraSelection mark{selection_of(*knob), {}};
    mark.format.setUnderlineStyle(QTextCharFormat::DotLine);
    if (knob->order_under(rules_) != knob->written)
      mark.format.setBackground(faded(Theme::current().changed, 0.35F));
    marks << mark;
  }
  setExtraSelections(marks);
  if (focus.line() != 0) {
    setTextCursor(cursor_at(focus));
    centre_on_focus();
  }
  gutter_->update();
}

void CodePane::show_file(const std::string& file) {
  const engine::Rules rules = scenario_ != nullptr ? scenario_->scenario().rules : engine::Rules();
  if (file == file_ && rules == rules_) return;
  file_ = file;
  rules_ = rules;
  knobs_.clear();
  QStringList lines = qt(core::embedded_text(file_)).split('\n');
  for (const core::Knob& knob : core::knobs()) {
    if (scenario_ == nullptr || knob.site.file != file_) continue;
    knobs_.push_back(&knob);
    lines[knob.text.line - 1].replace(static_cast<qsizetype>(knob.text.column),
                                      static_cast<qsizetype>(knob.text.length), text_of(knob));
  }
  set_code(lines.join('\n'));
}

QString CodePane::text_of(const core::Knob& knob) const {
  const engine::Order order = knob.order_under(rules_);
  if (knob.action != engine::Action::fence) return "std::memory_order_" + order_text(knob, order);
  return qformat("Sync::fence({})",
                 order == knob.written ? "" : "/* " + order_text(knob, order) + " */");
}

QTextCursor CodePane::selection_of(const core::Knob& knob) const {
  QTextCursor cursor(document()->findBlockByNumber(static_cast<int>(knob.text.line) - 1));
  cursor.setPosition(cursor.position() + static_cast<int>(knob.text.column));
  cursor.setPosition(cursor.position() + static_cast<int>(text_of(knob).size()),
                     QTextCursor::KeepAnchor);
  return cursor;
}

QRect CodePane::area_of(const core::Knob& knob) const {
  if (!std::ranges::contains(knobs_, &knob)) return {};
  QTextCursor cursor = selection_of(knob);
  cursor.setPosition(cursor.selectionEnd() - 2);
  return cursorRect(cursor);
}

const core::Knob* CodePane::knob_at(QPoint point) const {
  const int position = cursorForPosition(point).position();
  const auto found = std::ranges::find_if(knobs_, [&](const core::Knob* knob) {
    const QTextCursor text = selection_of(*knob);
    return position >= text.selectionStart() && position < text.selectionEnd();
  });
  return found == knobs_.end() ? nullptr : *found;
}

void CodePane::mousePressEvent(QMouseEvent* event) {
  const core::Knob* knob = knob_at(event->pos());
  if (knob == nullptr || event->button() != Qt::LeftButton) return CodeText::mousePressEvent(event);
  QMenu& menu = passing_menu(this);
  add_orders(menu, *knob, *scenario_);
  menu.popup(event->globalPosition().toPoint() + QPoint(0, 8));
}

void CodePane::mouseMoveEvent(QMouseEvent* event) {
  CodeText::mouseMoveEvent(event);
  viewport()->setCursor(knob_at(event->pos()) != nullptr ? Qt::PointingHandCursor
                                                         : Qt::ArrowCursor);
}

void CodePane::centre_on_focus() {
  QScrollBar& bar = *verticalScrollBar();
  bar.setValue(bar.value() + cursorRect().center().y() - viewport()->height() / 2);
}

void CodePane::resizeEvent(QResizeEvent* event) {
  CodeText::resizeEvent(event);
  gutter_->setGeometry(0, 0, gutter_width, height());
  centre_on_focus();
}

bool CodePane::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint)
    return CodeText::eventFilter(watched, event);
  paint_gutter();
  return true;
}

void CodePane::paint_gutter() {
  QPainter painter(gutter_);
  Canvas canvas(painter, Theme::current());
  for (QTextBlock block = cursorForPosition({}).block(); block.isValid(); block = block.next()) {
    const QRectF row(0, cursorRect(QTextCursor(block)).top(), gutter_width - 4,
                     fontMetrics().height());
    if (row.top() > height()) break;
    double x = row.right() - 8;
    for (const core::ThreadView& thread : here_) {
      if (static_cast<int>(thread.where.line()) != block.blockNumber() + 1) continue;
      canvas.badge({x, row.center().y()}, thread, 9);
      x -= 17;
    }
    if (x == row.right() - 8) {
      canvas.text(row, QString::number(block.blockNumber() + 1),
                  {canvas.theme.line, 11, Qt::AlignRight});
    }
  }
}

}  // namespace ringside::ui
