/// The source that is built into the program.
#pragma once

#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>

#include "scenario/structure.hpp"

namespace ringside::scenario {

/// Empty if there is no such file.
[[nodiscard]] std::string_view embedded_text(std::string_view path);

/// Counted from 1, and without its indentation.
[[nodiscard]] std::string_view source_line(std::string_view path, std::uint32_t line);

/// A member function with the comment above it, moved out to the margin. Empty if there is none.
[[nodiscard]] std::string function_text(const SourceFunction& function);

}  // namespace ringside::scenario
