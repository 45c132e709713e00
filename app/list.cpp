#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/output.hpp"

namespace ringside::app {

Exit list(const Arguments& arguments) {
  Json all = Json::array();
  for (const std::string& name : scenario::built_in_names()) {
    const scenario::Scenario each = scenario::load_scenario(name);
    const char* kind = each.flaw == nullptr ? "live" : "flaw";
    all.push_back({{"name", name},
                   {"title", each.title},
                   {"kind", kind},
                   {"structure", each.structure->name}});
    if (!arguments.json) fmt::print("{:<28} {}  {}\n", name, kind, each.title);
  }
  if (arguments.json) print_json(all);
  return Exit::fine;
}

}  // namespace ringside::app
