#pragma once

#include <string>
#include <string_view>

namespace ringside::ui {

/// Replaces the file whole or not at all. Throws BadInput.
void save_file(const std::string& path, std::string_view bytes);

/// Throws what save_file() would for a path that cannot be written, before work is spent on it.
void check_writable(const std::string& path);

}  // namespace ringside::ui
