#include "ui/shell/remembered.hpp"

#include "scenario/bad_input.hpp"
#include "scenario/catalog.hpp"
#include "scenario/scenario_file.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

scenario::Scenario remembered_scenario(const QSettings& settings) {
  try {
    scenario::Scenario last =
        scenario::parse_scenario(settings.value("scenario").toString().toStdString(),
                                 settings.value("scenario_name").toString().toStdString());
    last.check();
    return last;
  } catch (const scenario::BadInput&) {
    return scenario::load_scenario(scenario::built_in_names().front());
  }
}

void remember_scenario(QSettings& settings, const scenario::Scenario& scenario) {
  // A flaw left on would surprise whoever comes next.
  if (scenario.has_scripts() || scenario.flaw != nullptr) return;
  settings.setValue("scenario", qt(to_toml(scenario)));
  settings.setValue("scenario_name", qt(scenario.name));
}

}  // namespace ringside::ui
