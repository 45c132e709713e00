#include "ui/views/shaped_text.hpp"

#include <QCache>
#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPointer>
#include <QStaticText>
#include <QThread>
#include <optional>

#include "ui/theme/theme.hpp"

namespace ringside::ui {

struct ShapedText::Line {
  Line(const QString& words, int pixels, QFont::Weight weight)
      : text(QString(words).replace(QChar::LineSeparator, ' ')),
        font(text_font(pixels, weight)),
        metrics(font) {
    text.setTextFormat(Qt::PlainText);
  }

  QStaticText text;
  QFont font;
  QFontMetricsF metrics;
  std::optional<double> width;
  std::optional<std::pair<double, ShapedText>> elided;  ///< With the room that it was cut to.
};

ShapedText::ShapedText(const QString& words, int pixels, QFont::Weight weight) {
  // A child of the application, as fonts must not outlive it.
  struct Recent final : QObject {
    using QObject::QObject;
    QCache<std::pair<QString, int>, ShapedText> lines{60'000};
  };
  static QPointer<Recent> recent;
  constexpr qsizetype cost_of_a_line = 30;  // as against one character

  if (QThread::currentThread() != qApp->thread()) {
    line_ = std::make_shared<Line>(words, pixels, weight);
    return;
  }
  if (!recent) recent = new Recent(qApp);
  const std::pair key(words, pixels * 1000 + weight);
  if (const ShapedText* known = recent->lines.object(key)) {
    line_ = known->line_;
    return;
  }
  line_ = std::make_shared<Line>(words, pixels, weight);
  recent->lines.insert(key, new ShapedText(*this), cost_of_a_line + words.size());
}

double ShapedText::width() const {
  std::optional<double>& width = line_->width;
  if (!width) width = line_->metrics.horizontalAdvance(line_->text.text());
  return *width;
}

ShapedText ShapedText::within(double room) const {
  Line& line = *line_;
  const QString words = line.text.text();
  // Characters are narrower than they are high, so a short line need not be measured.
  if (static_cast<double>(words.size() * line.font.pixelSize()) < room || width() <= room)
    return *this;
  if (!line.elided || line.elided->first != room) {
    const QString shorter = line.metrics.elidedText(words, Qt::ElideRight, room);
    if (shorter == words) return *this;
    line.elided.emplace(room, ShapedText(shorter, line.font.pixelSize(), line.font.weight()));
  }
  return line.elided->second;
}

void ShapedText::draw(QPainter& painter, QPointF left) const {
  painter.setFont(line_->font);
  painter.drawStaticText(
      left - QPointF(0, (line_->metrics.ascent() + line_->metrics.descent()) / 2), line_->text);
}

}  // namespace ringside::ui
