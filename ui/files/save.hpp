#pragma once

#include <QStringList>
#include <string>

#include "scenario/files.hpp"

namespace ringside::ui {

using scenario::check_writable;
using scenario::save_file;

/// The ending of the path, in lower case. Throws BadInput unless it is one of these.
QString format_of(const std::string& path, const QStringList& allowed);

}  // namespace ringside::ui
