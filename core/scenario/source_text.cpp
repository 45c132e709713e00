#include "scenario/source_text.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <vector>

#include "scenario/embedded.hpp"

namespace ringside::scenario {

namespace {

constexpr std::string_view member_indent = "  ";

std::vector<std::string_view> lines_of(std::string_view path) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(embedded_text(path), '\n')) {
    lines.emplace_back(line.begin(), line.end());
  }
  return lines;
}

bool begins_member(std::string_view line, std::string_view name) {
  const std::size_t parenthesis = line.find('(');
  return line.find_first_not_of(' ') == member_indent.size() && !line.starts_with("  /") &&
         parenthesis != std::string_view::npos &&
         line.substr(0, parenthesis).ends_with(std::format(" {}", name));
}

}  // namespace

std::string_view embedded_text(std::string_view path) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
  return found == files.end() ? std::string_view() : found->text;
}

std::string_view source_line(std::string_view path, std::uint32_t line) {
  const std::vector<std::string_view> lines = lines_of(path);
  if (line == 0 || line > lines.size()) return {};
  const std::string_view text = lines[line - 1];
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// The source is formatted, so indentation shows where a member begins and ends.
std::string function_text(const SourceFunction& function) {
  const std::vector<std::string_view> lines = lines_of(function.file);
  auto first =
      std::ranges::find_if(lines, [&](auto line) { return begins_member(line, function.name); });
  if (first == lines.end()) return {};
  const auto last = first->ends_with('}') ? first : std::find(first, lines.end() - 1, "  }");
  while (first[-1].starts_with("  ///") || first[-1].starts_with("  template")) --first;
  std::string text;
  for (const std::string_view line : std::ranges::subrange(first, last + 1)) {
    text += std::format("{}\n", line.substr(std::min(member_indent.size(), line.size())));
  }
  return text;
}

}  // namespace ringside::scenario
