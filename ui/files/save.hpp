#pragma once

#include <QStringList>
#include <string>

#include "files/disk.hpp"

namespace ringside::ui {

using core::check_writable;
using core::save_file;

/// The ending of the path, in lower case. Throws BadInput unless it is one of these.
QString format_of(const std::string& path, const QStringList& allowed);

}  // namespace ringside::ui
