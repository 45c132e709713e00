#pragma once

#include <QStringList>
#include <string>
#include <string_view>

namespace ringside::ui {

/// The ending of the path, in lower case. Throws BadInput unless it is one of these.
QString format_of(const std::string& path, const QStringList& allowed);

/// Replaces the file whole or not at all. Throws BadInput.
void save_file(const std::string& path, std::string_view bytes);

/// Throws what save_file() would for a path that cannot be written, before work is spent on it.
void check_writable(const std::string& path);

}  // namespace ringside::ui
