#include "ui/text.hpp"

#include <QFileInfo>
#include <QLocale>
#include <QTextDocument>
#include <bit>
#include <cmath>

namespace ringside::ui {

QString plain_tooltip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString printable(std::string_view bytes) {
  QString text;
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    const std::string_view letter =
        bytes.substr(0, static_cast<std::size_t>(std::max(1, std::countl_one(lead))));
    const bool is_utf8 = QByteArrayView(letter.data(), std::ssize(letter)).isValidUtf8();
    const bool is_safe =
        is_utf8 && !qt(letter).isEmpty() && qt(letter).front().category() != QChar::Other_Control;
    text +=
        is_safe ? qt(letter) : QString("\\x%1").arg(static_cast<unsigned>(lead), 2, 16, QChar('0'));
    bytes.remove_prefix(is_safe ? letter.size() : 1);
  }
  return text;
}

QString as_sentence(std::string_view text) {
  const QString words = qt(text);
  return words.left(1).toUpper() + words.mid(1) +
         (words.isEmpty() || words.endsWith('.') ? "" : ".");
}

QString bytes_text(std::uint64_t bytes) {
  if (bytes < 1024) return QString("%1 B").arg(bytes);
  return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1).replace(".0 ", " ");
}

QString short_number(double value) {
  for (const auto& [scale, suffix] : {std::pair{1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (std::abs(value) >= scale * 0.9995) return QString::number(value / scale, 'g', 3) + suffix;
  }
  return QString::number(value, 'g', 3);
}

QString grouped(std::uint64_t value) {
  return QLocale(QLocale::English).toString(static_cast<qulonglong>(value));
}

QString source_text(const std::source_location& where) {
  if (where.line() == 0) return {};
  return QString("%1:%2").arg(QFileInfo(where.file_name()).fileName()).arg(where.line());
}

}  // namespace ringside::ui
