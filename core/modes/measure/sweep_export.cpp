#include <cmath>
#include <nlohmann/json.hpp>

#include "model/wording.hpp"
#include "modes/measure/sweep.hpp"

namespace ringside::core {

namespace {

using Row = nlohmann::ordered_json;

Row value_in(const Scenario& scenario, std::string_view parameter) {
  const std::string text = scenario.text(parameter);
  return text.find_first_not_of("0123456789") == std::string::npos ? Row(std::stoll(text))
                                                                   : Row(text);
}

/// The swept parameters come first. The others follow the figures, so that a row stands alone.
Row row_of(const Sweep& sweep, const Sweep::Point& point) {
  Row row = Row::object();
  for (const Axis& axis : sweep.axes())
    row[axis.parameter] = value_in(point.scenario, axis.parameter);
  const auto add = [&row](const std::string& name, const Spread& spread) {
    row[name] = std::llround(spread.median);
    row[name + "_min"] = std::llround(spread.least);
    row[name + "_max"] = std::llround(spread.most);
  };
  add("throughput", point.timings.throughput());
  add("p50_ns", point.timings.p50());
  add("p99_ns", point.timings.p99());
  row["dropped_share"] = std::round(point.timings.share_refused() * 1e6) / 1e6;
  row["mutex_throughput"] = std::llround(sweep.baseline_of(point).throughput().median);
  row["repeats"] = point.timings.repeats.size();
  row["threads"] = threads_in(point.scenario);
  row["cores"] = cores();
  for (const Parameter& parameter : sweep.structure().parameters) {
    if (parameter.is_measured)
      row[std::string(parameter.name)] = value_in(point.scenario, parameter.name);
  }
  return row;
}

Row rows_of(const std::vector<Sweep>& sweeps) {
  Row rows = Row::array();
  for (const Sweep& sweep : sweeps) {
    for (const Sweep::Point& point : sweep.points()) {
      if (!point.timings.repeats.empty()) rows.push_back(row_of(sweep, point));
    }
  }
  return rows;
}

}  // namespace

// Every cell is a number or one of the program's own words, so none needs quoting.
// Lines end as RFC 4180 says.
std::string to_csv(const std::vector<Sweep>& sweeps) {
  const Row rows = rows_of(sweeps);
  if (rows.empty()) return {};
  std::vector<std::string> columns;
  for (const auto& cell : rows.front().items()) columns.push_back(cell.key());
  std::string csv = joined(columns, ",") + "\r\n";
  for (const Row& row : rows) {
    for (const std::string& column : columns) {
      csv += row[column].is_string() ? row[column].get<std::string>() : row[column].dump();
      csv += column == columns.back() ? "\r\n" : ",";
    }
  }
  return csv;
}

std::string to_json(const std::vector<Sweep>& sweeps) { return rows_of(sweeps).dump(2) + "\n"; }

}  // namespace ringside::core
