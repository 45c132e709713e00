/// What the program remembers between launches.
#pragma once

#include <QSettings>

#include "model/scenario.hpp"

namespace ringside::ui {

/// The last scenario of roles, with its settings, or else the first built-in one. So a plain launch
/// always shows something running.
[[nodiscard]] core::Scenario remembered_scenario(const QSettings& settings);
void remember_scenario(QSettings& settings, const core::Scenario& scenario);

/// What is wrong with the settings' file, in a sentence, if anything is.
[[nodiscard]] QString fault_in(QSettings& settings);

}  // namespace ringside::ui
