#pragma once

#include <span>
#include <string_view>

namespace ringside::core {

struct EmbeddedFile {
  std::string_view path;  ///< From the top of the project.
  std::string_view text;
};

/// The built-in scenarios and the source that the code pane shows. The build generates this.
[[nodiscard]] std::span<const EmbeddedFile> embedded_files();

}  // namespace ringside::core
