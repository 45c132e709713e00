#include "ui/document.hpp"

#include "files/knobs.hpp"
#include "model/bad_input.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

using core::Parameter;
using core::Scenario;

namespace {

void keep_in_order(Scenario& scenario, const Parameter& changed) {
  const std::int64_t value = scenario.value(changed.name);
  if (value < changed.min || value > scenario.max_of(changed)) return;
  if (!changed.at_least.empty() && scenario.value(changed.at_least) > value)
    scenario.set_value(changed.at_least, value);
  for (const Parameter& other : scenario.structure->parameters) {
    if (other.at_least == changed.name && scenario.value(other.name) < value)
      scenario.set_value(other.name, value);
  }
}

}  // namespace

void Document::open(Scenario scenario) {
  scenario_ = std::move(scenario);
  unsaved_ = false;
  draft_.reset();
  Q_EMIT changed(Change::opened);
  Q_EMIT opened();
}

void Document::set_value(const Parameter& parameter, std::int64_t value) {
  edit(parameter.name, [&](Scenario& edited) { edited.set_value(parameter.name, value); });
}

void Document::set_text(std::string_view key, const QString& text) {
  edit(key, [&](Scenario& edited) { edited.set(key, text.toStdString(), ""); });
}

void Document::set_orders(const engine::OrderChanges& changes) {
  edit("orders", [&](Scenario& edited) {
    for (const auto& [site, order] : changes) core::knob_at(site)->turn(edited.rules, order);
  });
}

void Document::edit(std::string_view key, const std::function<void(Scenario&)>& change) {
  Scenario edited = scenario_;
  const Parameter* parameter = edited.structure->parameter(key);
  try {
    change(edited);
    if (parameter != nullptr) keep_in_order(edited, *parameter);
    edited.check();
  } catch (const core::BadInput& error) {
    Q_EMIT refused(as_sentence(error.cause()));
    return;
  }
  if (parameter != nullptr ? edited.value(key) == scenario_.value(key)
                           : edited.flaw == scenario_.flaw && edited.rules == scenario_.rules)
    return;
  edited.schedule.clear();
  scenario_ = std::move(edited);
  const bool goes_on = parameter != nullptr &&
                       parameter->change == Parameter::Change::while_running &&
                       !scenario_.has_scripts();
  Q_EMIT changed(goes_on ? Change::tuned : Change::edited);
}

void Document::set_draft(Draft draft) {
  draft_ = std::move(draft);
  unsaved_ = true;
  Q_EMIT drafted();
}

void Document::set_scripts(Scenario edited) {
  edited.schedule.clear();
  edited.check();
  scenario_ = std::move(edited);
  unsaved_ = true;
  draft_.reset();
  Q_EMIT changed(Change::edited);
}

}  // namespace ringside::ui
