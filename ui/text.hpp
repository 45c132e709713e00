#pragma once

#include <QFileInfo>
#include <QLocale>
#include <QString>
#include <QTextDocument>
#include <bit>
#include <cmath>
#include <cstdint>
#include <format>
#include <source_location>
#include <string_view>

template <>
struct std::formatter<QString> : std::formatter<std::string> {
  auto format(const QString& text, auto& context) const {
    return std::formatter<std::string>::format(text.toStdString(), context);
  }
};

namespace ringside::ui {

[[nodiscard]] inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Unlike a chain of QString::arg(), it never takes part of a value for a placeholder.
template <class... Values>
[[nodiscard]] QString qformat(std::format_string<const Values&...> text, const Values&... values) {
  return qt(std::format(text, values...));
}

/// For a tooltip, which Qt would otherwise read as markup.
[[nodiscard]] inline QString plain_tooltip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

/// Any bytes as text that is safe to show. Control codes, and bytes that are not UTF-8, are spelt
/// out.
[[nodiscard]] inline QString printable(std::string_view bytes) {
  QString text;
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    const std::string_view letter =
        bytes.substr(0, static_cast<std::size_t>(std::max(1, std::countl_one(lead))));
    const bool is_utf8 = QByteArrayView(letter.data(), std::ssize(letter)).isValidUtf8();
    const bool is_safe =
        is_utf8 && !qt(letter).isEmpty() && qt(letter).front().category() != QChar::Other_Control;
    text += is_safe ? qt(letter) : qformat("\\x{:02x}", static_cast<unsigned>(lead));
    bytes.remove_prefix(is_safe ? letter.size() : 1);
  }
  return text;
}

/// With a capital letter and a full stop.
[[nodiscard]] inline QString as_sentence(std::string_view text) {
  const QString words = qt(text);
  return words.left(1).toUpper() + words.mid(1) +
         (words.isEmpty() || words.endsWith('.') ? "" : ".");
}

/// "231 B", "1.5 KiB", "64 MiB".
[[nodiscard]] inline QString bytes_text(std::uint64_t bytes) {
  if (bytes < 1024) return qformat("{} B", bytes);
  return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1).replace(".0 ", " ");
}

/// "950", "12.5k", "3.1M".
[[nodiscard]] inline QString short_number(double value) {
  for (const auto& [scale, suffix] : {std::pair{1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (std::abs(value) >= scale * 0.9995) return QString::number(value / scale, 'g', 3) + suffix;
  }
  return QString::number(value, 'g', 3);
}

/// "12,345".
[[nodiscard]] inline QString grouped(std::uint64_t value) {
  return QLocale(QLocale::English).toString(static_cast<qulonglong>(value));
}

/// "ring.hpp:142", or nothing.
[[nodiscard]] inline QString source_text(const std::source_location& where) {
  if (where.line() == 0) return {};
  return qformat("{}:{}", QFileInfo(where.file_name()).fileName(), where.line());
}

}  // namespace ringside::ui
