/// Whole files, by paths that are any bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/bad_input.hpp"

namespace ringside::core {

/// Throws BadInput if it cannot be read, or is longer than `limit`.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t limit);
[[nodiscard]] BadInput too_large(const std::string& path, std::size_t limit);

/// Replaces the file whole or not at all. A pipe or a device is written into. Throws BadInput.
void save_file(const std::string& path, std::string_view bytes);

/// Throws what save_file() would for a path that cannot be written, before work is spent on it.
void check_writable(const std::string& path);

/// Whether both are there, and are one regular file.
[[nodiscard]] bool is_same_file(const std::string& one, const std::string& other);

}  // namespace ringside::core
