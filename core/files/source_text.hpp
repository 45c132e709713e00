/// The source that is built into the program.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/flaw.hpp"

namespace ringside::core {

struct EmbeddedFile {
  std::string_view path;  ///< From the top of the project.
  std::string_view text;
};

/// The built-in scenarios and the source that the code pane shows. The build generates this.
[[nodiscard]] std::span<const EmbeddedFile> embedded_files();

/// Empty if there is no such file.
[[nodiscard]] std::string_view embedded_text(std::string_view path);

[[nodiscard]] std::vector<std::string_view> source_lines(std::string_view path);
/// The name of the member function that begins on a line, if one does.
[[nodiscard]] std::string_view member_begun_by(std::string_view line);

/// Counted from 1, and without its indentation.
[[nodiscard]] std::string_view source_line(std::string_view path, std::uint32_t line);

/// The library's function that a flaw replaces, with the comment above it. Empty if there is none.
[[nodiscard]] std::string right_code(const Flaw& flaw);
/// What runs in its place, without the line that asks whether the flaw is on.
[[nodiscard]] std::string wrong_code(const Flaw& flaw);

}  // namespace ringside::core
