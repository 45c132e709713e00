#pragma once

#include <QString>
#include <cstdint>
#include <source_location>
#include <string_view>

namespace ringside::ui {

[[nodiscard]] inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For a tooltip, which Qt would otherwise read as markup.
[[nodiscard]] QString plain_tooltip(const QString& text);
/// Any bytes as text that is safe to show. Control codes, and bytes that are not UTF-8, are spelt
/// out.
[[nodiscard]] QString printable(std::string_view bytes);
/// With a capital letter and a full stop.
[[nodiscard]] QString as_sentence(std::string_view text);
/// "231 B", "1.5 KiB", "64 MiB".
[[nodiscard]] QString bytes_text(std::uint64_t bytes);
/// "950", "12.5k", "3.1M".
[[nodiscard]] QString short_number(double value);
/// "12,345".
[[nodiscard]] QString grouped(std::uint64_t value);
/// "ring.hpp:142", or nothing.
[[nodiscard]] QString source_text(const std::source_location& where);

}  // namespace ringside::ui
