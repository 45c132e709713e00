#include "files/knobs.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <vector>

#include "files/source_text.hpp"
#include "model/phrase.hpp"

namespace ringside::core {

namespace {

using engine::Action;
using engine::Order;

constexpr std::string_view order_prefix = "std::memory_order_";
constexpr std::array<std::pair<std::string_view, Action>, 6> calls{{
    {".load(", Action::load},
    {".store(", Action::store},
    {".exchange(", Action::exchange},
    {".fetch_", Action::exchange},
    {".compare_exchange_", Action::exchange},
    {"Sync::fence()", Action::fence},
}};

/// The rest of `sync` is Native's own, and is not run on fibers.
bool has_knobs(std::string_view path) {
  if (path.starts_with("core/ringside/sync")) return path.ends_with("waiters.hpp");
  return path.starts_with("core/ringside/") || (path.contains("/flaws/") && path.ends_with(".hpp"));
}

void find_order(Knob& knob, std::span<const std::string_view> lines) {
  auto& [line, column, length] = knob.text;
  while ((column = lines[line - 1].find(order_prefix, column)) == std::string_view::npos) {
    ++line;
    column = 0;
  }
  const std::string_view rest = lines[line - 1].substr(column + order_prefix.size());
  knob.written = *std::ranges::find_if(engine::orders_for(knob.action), [&](Order each) {
    return rest.starts_with(engine::name_of(each));
  });
  length = order_prefix.size() + engine::name_of(knob.written).size();
}

void add_knobs(std::vector<Knob>& knobs, std::string_view path) {
  const std::vector<std::string_view> lines = source_lines(path);
  std::string_view function;
  int count = 0;
  for (std::uint32_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = lines[number - 1].substr(0, lines[number - 1].find("//"));
    if (const std::string_view begun = member_begun_by(line); !begun.empty() && begun != function) {
      function = begun;
      count = 0;
    }
    for (const auto& [call, action] : calls) {
      if (!line.contains(call)) continue;
      Knob knob{{std::string(path), number},
                std::format("{} {}", path.substr(path.rfind('/') + 1), function),
                function,
                action,
                Order::seq_cst,
                {number, line.find(call), call.size()}};
      if (++count > 1) knob.name += std::format(" {}", count);
      if (action != Action::fence) find_order(knob, lines);
      knobs.push_back(std::move(knob));
    }
  }
}

}  // namespace

Order Knob::order_under(const engine::Rules& rules) const {
  const auto changed = rules.orders.find(site);
  return changed == rules.orders.end() ? written : changed->second;
}

void Knob::turn(engine::Rules& rules, Order order) const {
  rules.orders[site] = order;
  if (order == written) rules.orders.erase(site);
}

std::span<const Knob> knobs() {
  static const std::vector<Knob> all = [] {
    std::vector<Knob> found;
    for (const EmbeddedFile& file : embedded_files()) {
      if (has_knobs(file.path)) add_knobs(found, file.path);
    }
    return found;
  }();
  return all;
}

const Knob* knob_at(const engine::Site& site) { return item_with(knobs(), &Knob::site, site); }

}  // namespace ringside::core
