#include "ui/shell/remembered.hpp"

#include "files/catalog.hpp"
#include "files/scenario_file.hpp"
#include "model/bad_input.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

namespace {

std::optional<core::Scenario> last_scenario(const QSettings& settings) {
  try {
    core::Scenario last =
        core::parse_scenario(settings.value("scenario").toString().toStdString(),
                             settings.value("scenario_name").toString().toStdString());
    last.check();
    return last;
  } catch (const core::BadInput&) {
    return std::nullopt;
  }
}

}  // namespace

core::Scenario remembered_scenario(const QSettings& settings) {
  if (auto last = last_scenario(settings)) return std::move(*last);
  return core::load_scenario(core::built_in_names().front());
}

QString fault_in(QSettings& settings) {
  const bool lost_scenario = settings.contains("scenario") && !last_scenario(settings);
  if (lost_scenario || settings.status() == QSettings::FormatError) {
    return qformat("The settings in {} are damaged, so some are back to their defaults.",
                   settings.fileName());
  }
  // Only a write shows a full disk.
  settings.setValue("format", static_cast<int>(core::file_format));
  settings.sync();
  if (settings.status() == QSettings::NoError) return {};
  return qformat(
      "Settings and progress cannot be saved in {}: its folder is read-only, or its disk "
      "full.",
      settings.fileName());
}

void remember_scenario(QSettings& settings, const core::Scenario& scenario) {
  // A flaw left on would surprise whoever comes next.
  if (scenario.has_scripts() || scenario.flaw != nullptr) return;
  settings.setValue("scenario", qt(to_toml(scenario)));
  settings.setValue("scenario_name", qt(scenario.name));
}

}  // namespace ringside::ui
