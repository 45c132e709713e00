#include "files/source_text.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <vector>

#include "model/phrase.hpp"

namespace ringside::core {

namespace {

using Lines = std::vector<std::string_view>;

constexpr std::string_view member_indent = "  ";

std::string at_the_margin(const Lines& lines) {
  std::string text;
  for (const std::string_view line : lines)
    text += std::format("{}\n", line.substr(std::min(member_indent.size(), line.size())));
  return text;
}

}  // namespace

std::string_view embedded_text(std::string_view path) {
  const auto* found = item_with(embedded_files(), &EmbeddedFile::path, path);
  return found == nullptr ? std::string_view() : found->text;
}

Lines source_lines(std::string_view path) {
  Lines lines;
  for (const auto line : std::views::split(embedded_text(path), '\n')) lines.emplace_back(line);
  return lines;
}

std::string_view member_begun_by(std::string_view line) {
  if (line.find_first_not_of(' ') != member_indent.size() || line.starts_with("  /") ||
      !line.contains('(')) {
    return {};
  }
  const std::string_view head = line.substr(0, line.find('('));
  return head.substr(head.rfind(' ') + 1);
}

std::string_view source_line(std::string_view path, std::uint32_t line) {
  const Lines lines = source_lines(path);
  if (line == 0 || line > lines.size()) return {};
  const std::string_view text = lines[line - 1];
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// The source is formatted, so indentation shows where a member begins and ends.
std::string right_code(const Flaw& flaw) {
  const Lines lines = source_lines(std::format("core/ringside/{}", flaw.right.file));
  auto first = std::ranges::find_if(
      lines, [&](auto line) { return member_begun_by(line) == flaw.right.name; });
  if (first == lines.end()) return {};
  const auto last = first->ends_with('}') ? first : std::find(first, lines.end() - 1, "  }");
  while (first[-1].starts_with("  ///") || first[-1].starts_with("  template")) --first;
  return at_the_margin({first, last + 1});
}

std::string wrong_code(const Flaw& flaw) {
  const Lines lines = source_lines(flaw.written.file_name());
  Lines kept;
  bool is_switch = false;
  for (auto line = std::ranges::find(lines, "  using Right::Right;") + 2; *line != "};"; ++line) {
    is_switch = is_switch || line->contains("self.lacks(flaw)");
    if (!is_switch) kept.push_back(*line);
    is_switch = is_switch && !line->ends_with(';');
  }
  return at_the_margin(kept);
}

}  // namespace ringside::core
