#include "modes/explore/order_study.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "modes/step/saved_schedule.hpp"

namespace ringside::core {

namespace {

using engine::Order;
using engine::OrderChanges;
using engine::Site;
using Result = Exploration::Result;

class Student {
 public:
  Student(const Play& play, const std::function<bool(const Site&)>& may_change,
          const engine::SearchOptions& options)
      : play_(play), may_change_(may_change), options_(options) {}

  OrderStudy weaken() {
    holds({}, noting_places());
    for (const auto& [site, access] : reached_) {
      const bool was_complete = std::exchange(study_.is_complete, true);
      const Order weakest = least({}, site, Order::relaxed, access.order);
      study_.places.push_back(
          {site, access, study_.is_complete ? std::optional(weakest) : std::nullopt});
      study_.is_complete = study_.is_complete && was_complete;
    }
    return study_;
  }

  OrderStudy cure() {
    // A search ends at its first failure, so stronger orders may reach more places.
    OrderChanges strongest;
    bool can_be_cured = false;
    for (std::size_t known = SIZE_MAX; std::exchange(known, reached_.size()) != reached_.size();) {
      for (const auto& [site, access] : reached_) {
        if (access.order != Order::seq_cst) strongest[site] = Order::seq_cst;
      }
      can_be_cured = holds(strongest, noting_places());
    }
    for (const auto& [site, access] : reached_) study_.places.push_back({site, access});
    if (!can_be_cured) return study_;
    for (const auto& one : strongest) {
      if (holds({one}, options_)) add_cure(pared({one}, one.first));
    }
    if (study_.cures.empty()) {
      for (const Site& first : strongest | std::views::keys) add_cure(pared(strongest, first));
    }
    std::ranges::stable_sort(study_.cures, {}, &OrderChanges::size);
    return study_;
  }

 private:
  bool holds(const OrderChanges& changes, const engine::SearchOptions& options) {
    engine::Rules rules = play_.scenario.rules;
    for (const auto& [site, order] : changes) rules.orders[site] = order;
    const Result result = verdict_under(rules, play_, options);
    study_.is_complete = study_.is_complete && result != Result::incomplete;
    return result == Result::holds;
  }

  engine::SearchOptions noting_places() {
    engine::SearchOptions options = options_;
    options.jobs = 1;
    options.instruments.on_access = [this](const engine::Access& made) {
      if (!made.has_order()) return;
      if (!seen_.emplace(made.where.file_name(), made.where.line()).second) return;
      engine::Access access = made;
      play_.scenario.rules.apply_to(access);
      if (may_change_(Site::of(made.where))) reached_.emplace(Site::of(made.where), access);
    };
    return options;
  }

  /// The weakest order from `floor` up that holds beside the other changes. `ceiling` does.
  Order least(OrderChanges changes, const Site& site, Order floor, Order ceiling) {
    for (const Order order : engine::orders_for(reached_.at(site).action)) {
      if (!engine::is_weaker(order, ceiling) ||
          (order != floor && !engine::is_weaker(floor, order)))
        continue;
      changes[site] = order;
      if (holds(changes, options_)) return order;
    }
    return ceiling;
  }

  /// Takes back all that a cure can do without, beginning at one place.
  OrderChanges pared(OrderChanges cure, const Site& first) {
    std::vector<Site> sites(std::from_range, cure | std::views::keys);
    std::ranges::rotate(sites, std::ranges::find(sites, first));
    for (const Site& site : sites) {
      const Order given = reached_.at(site).order;
      cure[site] = least(cure, site, given, Order::seq_cst);
      if (cure[site] == given) cure.erase(site);
    }
    return cure;
  }

  void add_cure(OrderChanges cure) {
    if (!std::ranges::contains(study_.cures, cure)) study_.cures.push_back(std::move(cure));
  }

  const Play& play_;
  const std::function<bool(const Site&)>& may_change_;
  const engine::SearchOptions& options_;
  std::set<std::pair<const char*, std::uint32_t>> seen_;
  std::map<Site, engine::Access> reached_;
  OrderStudy study_;
};

}  // namespace

std::string OrderStudy::operation_at(const Site& site) const {
  return step_name(item_with(places, &Place::site, site)->access);
}

std::string OrderStudy::caveat() const {
  return std::string(is_complete ? "" : "Some of these searches were cut short. ") +
         (cures.empty() ? "Each order was tried with the others as they are. " : "") +
         "This is evidence about these scripts only: others may need more.";
}

OrderStudy study_orders(const Play& play, Result verdict,
                        const std::function<bool(const Site&)>& may_change,
                        const engine::SearchOptions& options) {
  if (verdict == Result::incomplete) return {{}, {}, false};
  Student student(play, may_change, options);
  return verdict == Result::holds ? student.weaken() : student.cure();
}

}  // namespace ringside::core
