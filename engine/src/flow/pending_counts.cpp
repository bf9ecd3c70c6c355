#include "tickless/flow/pending_counts.hpp"

#include <algorithm>
#include <array>

namespace tickless::core {

PendingCounts::PendingCounts(const NetworkState& state, const Resources& resources, const NetworkInstance& network,
                             double now, Index interval_count)
    : sources(network.model->get_source_count() + 1),
      intervals(interval_count),
      groups(network.segments.group_keys.size() + 1) {
  const CompiledNetwork& model = *network.model;
  // The last group collects the customers whose value has had no outcome yet. It is not reported.
  const auto find_rows = [&](CustomerId id, double arrival_time) {
    std::array<Row*, 4> rows{&total, &sources[state.sources[state.customers[id].source].local_index], nullptr, nullptr};
    if (interval_count > 0)
      rows[2] =
          &intervals[static_cast<Index>(std::min(network.get_interval_index(arrival_time), interval_count - 1.0))];
    if (!model.group_attribute) return rows;
    const TrivialVector<GroupKey>& keys = network.segments.group_keys;
    const double value = state.get_attribute(id, *model.group_attribute);
    const GroupKey* key = std::ranges::lower_bound(keys, value, {}, &GroupKey::value);
    rows[3] =
        key != keys.end() && key->value == value ? &groups[static_cast<Index>(key - keys.begin())] : &groups.back();
    return rows;
  };
  if (model.time_target || model.has_segments()) {
    for (const CustomerId id : state.list_customers(network)) {
      const Customer& customer = state.customers[id];
      for (Row* row : find_rows(id, customer.entry_time)) {
        if (row == nullptr || customer.fork != kInvalidIndex) continue;
        row->present_count += 1;
        row->overdue_count += model.time_target && now > customer.entry_time + *model.time_target ? 1 : 0;
      }
    }
  }
  for (Index index = 0; index < model.get_station_count(); ++index) {
    const std::optional<double> wait_target = model.stations[index].wait_target;
    if (!wait_target) continue;
    for (RequestId id = resources[network.first_resource + index].queue.front(); id != kInvalidIndex;
         id = resources.get_request(id).next) {
      const ResourceRequest& request = resources.get_request(id);
      if (request.has_started || now <= request.arrival_time + *wait_target) continue;
      for (Row* row : find_rows(request.owner, request.arrival_time)) {
        if (row == nullptr) continue;
        while (row->overdue_wait_counts.size() < model.get_station_count()) row->overdue_wait_counts.push_back(0);
        row->overdue_wait_counts[index] += 1;
      }
    }
  }
}

}  // namespace tickless::core
