#include "app/order_report.hpp"

#include "files/knobs.hpp"

namespace ringside::app {

namespace {

void print_cures(const core::OrderStudy& study) {
  if (study.cures.empty() && study.is_complete) std::print("No stronger orders cure this.\n");
  for (std::size_t number = 1; const engine::OrderChanges& cure : study.cures) {
    std::print("Cure {}:\n", number++);
    for (const auto& [site, order] : cure) {
      std::print("  {:<8} for {}  ({})\n", engine::name_of(order), study.operation_at(site),
                 source_of(site));
    }
  }
}

void print_weakest(const core::OrderStudy& study) {
  std::print("{:<9}{:<9}Operation\n", "Written", "Weakest");
  for (const auto& [site, access, weakest] : study.places) {
    std::print("{:<9}{:<9}{}  ({})\n", engine::name_of(access.order),
               weakest ? engine::name_of(*weakest) : "unknown", study.operation_at(site),
               source_of(site));
  }
}

}  // namespace

void add_to_json(Json& json, const core::OrderStudy& study, const core::Exploration& found) {
  json["orders"] = Json::array();
  for (const auto& [site, access, weakest] : study.places) {
    json["orders"].push_back({{"source", source_of(site)},
                              {"operation", study.operation_at(site)},
                              {"written", engine::name_of(access.order)},
                              {"weakest", weakest ? Json(engine::name_of(*weakest)) : Json()},
                              {"name", core::knob_at(site)->name}});
  }
  json["orders_complete"] = study.is_complete;
  if (!found.violation) return;
  json["cures"] = Json::array();
  for (const engine::OrderChanges& cure : study.cures) {
    Json& changes = json["cures"].emplace_back(Json::array());
    for (const auto& [site, order] : cure)
      changes.push_back({{"source", source_of(site)}, {"order", engine::name_of(order)}});
  }
}

void print_study(const core::OrderStudy& study, const core::Exploration& found) {
  std::print("\n");
  found.violation ? print_cures(study) : print_weakest(study);
  std::print("{}\n", study.caveat());
}

}  // namespace ringside::app
