#include <print>

#include "app/commands.hpp"
#include "app/output.hpp"
#include "course/lesson.hpp"

namespace ringside::app {

Exit list(const Arguments& arguments) {
  Json all = Json::array();
  const auto add = [&](const std::string& name, const std::string& title, const char* kind,
                       const core::Scenario& opens) {
    all.push_back(
        {{"name", name}, {"title", title}, {"kind", kind}, {"structure", opens.structure->name}});
    if (!arguments.json) std::print("{:<28} {:<6}  {}\n", name, kind, title);
  };
  for (const std::string& name : core::built_in_names()) {
    const core::Scenario each = core::load_scenario(name);
    add(name, each.title, each.flaw == nullptr ? "live" : "flaw", each);
  }
  for (const std::string& name : core::built_in_lesson_names()) {
    const core::Lesson lesson = core::load_lesson(name).value_or(core::Lesson{});
    if (const auto& first = lesson.pages.at(0).scenario) add(name, lesson.title, "lesson", *first);
  }
  if (arguments.json) print_json(all);
  return Exit::fine;
}

}  // namespace ringside::app
