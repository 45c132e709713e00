#include "ui/shell/remembered.hpp"

#include "scenario/bad_input.hpp"
#include "scenario/catalog.hpp"
#include "scenario/scenario_file.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

namespace {

std::optional<scenario::Scenario> last_scenario(const QSettings& settings) {
  try {
    scenario::Scenario last =
        scenario::parse_scenario(settings.value("scenario").toString().toStdString(),
                                 settings.value("scenario_name").toString().toStdString());
    last.check();
    return last;
  } catch (const scenario::BadInput&) {
    return std::nullopt;
  }
}

}  // namespace

scenario::Scenario remembered_scenario(const QSettings& settings) {
  if (auto last = last_scenario(settings)) return std::move(*last);
  return scenario::load_scenario(scenario::built_in_names().front());
}

QString fault_in(QSettings& settings) {
  const bool lost_scenario = settings.contains("scenario") && !last_scenario(settings);
  if (lost_scenario || settings.status() == QSettings::FormatError) {
    return QString("The settings in %1 are damaged, so some are back to their defaults.")
        .arg(settings.fileName());
  }
  // Only a write shows a full disk.
  settings.setValue("format", static_cast<int>(scenario::file_format));
  settings.sync();
  if (settings.status() == QSettings::NoError) return {};
  return QString(
             "Settings and progress cannot be saved in %1: its folder is read-only, or its disk "
             "full.")
      .arg(settings.fileName());
}

void remember_scenario(QSettings& settings, const scenario::Scenario& scenario) {
  // A flaw left on would surprise whoever comes next.
  if (scenario.has_scripts() || scenario.flaw != nullptr) return;
  settings.setValue("scenario", qt(to_toml(scenario)));
  settings.setValue("scenario_name", qt(scenario.name));
}

}  // namespace ringside::ui
