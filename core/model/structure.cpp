#include "model/structure.hpp"

#include <algorithm>

namespace ringside::core {

namespace {

template <class Item>
const Item* find(const std::vector<Item>& items, std::string_view Item::* key,
                 std::string_view wanted) {
  const auto found = std::ranges::find(items, wanted, key);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const Parameter* Structure::parameter(std::string_view wanted) const {
  return find(parameters, &Parameter::name, wanted);
}

const Role* Structure::role(std::string_view wanted) const {
  return find(roles, &Role::name, wanted);
}

const Role* Structure::role_counted_by(std::string_view count_parameter) const {
  return find(roles, &Role::count_parameter, count_parameter);
}

const Flaw* Structure::flaw(std::string_view wanted) const {
  const auto found = std::ranges::find(flaws, wanted, &Flaw::id);
  return found == flaws.end() ? nullptr : *found;
}

}  // namespace ringside::core
