#pragma once

#include <QWidget>

#include "files/source_text.hpp"
#include "model/frame.hpp"
#include "ui/text.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

/// The last step in a sentence, above its line of source.
class StepCaption final : public QWidget {
 public:
  StepCaption() {
    setObjectName("caption");
    setAccessibleName("What just happened");
    setFixedHeight(84);
  }

  /// `otherwise` is said if the frame has no last step.
  void show_frame(const core::Frame& frame, const QString& otherwise) {
    const QString sentence = frame.last_step ? as_sentence(frame.last_step->sentence) : otherwise;
    const std::source_location where =
        frame.last_step ? frame.last_step->where : std::source_location();
    if (sentence == sentence_ && where.line() == where_.line()) return;
    sentence_ = sentence;
    where_ = where;
    setAccessibleDescription(sentence_);
    update();
  }

  /// Such as "ring.hpp:142".
  [[nodiscard]] QString source() const { return source_text(where_); }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    Canvas canvas(painter, theme);
    const QRectF code(0, height() - 42, width(), 42);
    const Qt::Alignment top_left = Qt::AlignLeft | Qt::AlignTop;
    if (where_.line() == 0) return canvas.paragraph(rect(), sentence_, {theme.muted, 13, top_left});
    canvas.paragraph(QRectF(0, 0, width(), code.top()), sentence_, {theme.text, 14, top_left});
    canvas.box(code, theme.inset);
    painter.setFont(code_font(11));
    painter.setPen(theme.is_dark ? theme.length : theme.payload);
    QTextOption wrapping(Qt::AlignVCenter);
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    // A line may also break after a bracket.
    const QString line = qt(core::source_line(where_.file_name(), where_.line()))
                             .section("  //", 0, 0)
                             .replace("(", "(\u200B");
    painter.drawText(code.adjusted(7, 3, -7, -3), line, wrapping);
  }

  QString sentence_;
  std::source_location where_;
};

}  // namespace ringside::ui
