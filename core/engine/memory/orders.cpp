#include "engine/memory/orders.hpp"

#include <array>

namespace ringside::engine {

std::string_view name_of(MemoryModel model) { return model == MemoryModel::cpp ? "c++" : "sc"; }

std::string_view name_of(Order order) {
  switch (order) {
    case Order::relaxed: return "relaxed";
    case Order::consume:
    case Order::acquire: return "acquire";
    case Order::release: return "release";
    case Order::acq_rel: return "acq_rel";
    case Order::seq_cst: break;
  }
  return "seq_cst";
}

bool is_weaker(Order order, Order than) {
  return order != than && order != Order::seq_cst && (!acquires(order) || acquires(than)) &&
         (!releases(order) || releases(than));
}

std::span<const Order> orders_for(Action action) {
  using enum std::memory_order;
  static constexpr std::array of_load{relaxed, acquire, seq_cst};
  static constexpr std::array of_store{relaxed, release, seq_cst};
  static constexpr std::array all{relaxed, acquire, release, acq_rel, seq_cst};
  if (action == Action::load) return of_load;
  if (action == Action::store) return of_store;
  return all;
}

void Rules::apply_to(Access& access) const {
  for (const auto& [site, order] : orders) {
    if (site.line != access.where.line() || site.file != access.where.file_name()) continue;
    // A failure order that was spelt out stays, unless it would be the stronger of the two.
    if (access.failure_order == on_failure(access.order) ||
        is_weaker(on_failure(order), access.failure_order)) {
      access.failure_order = on_failure(order);
    }
    access.order = order;
  }
}

}  // namespace ringside::engine
