/// What `explore --orders` prints.
#pragma once

#include "app/output.hpp"
#include "modes/explore/order_study.hpp"

namespace ringside::app {

void add_to_json(Json& json, const core::OrderStudy& study, const core::Exploration& found);
void print_study(const core::OrderStudy& study, const core::Exploration& found);

}  // namespace ringside::app
