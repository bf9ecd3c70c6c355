// Networks inside a Simulation. Source, station and variable indices are within the network.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <string>
#include <utility>

#include "network_output/network_output.hpp"
#include "tickless/model/model_transfer.hpp"

namespace tickless::wasm {
namespace {

using core::Index;
using core::Kernel;

// `bytes` are from NetworkModel.pack(). Returns the resource id of the first pool, or a negated status.
int add_network(Kernel& kernel, const NumberArray& bytes, bool is_visit_log_enabled) {
  // The bytes and the model exist together, and an unpacked record is larger than a packed one.
  const auto byte_count = bytes["length"].as<std::size_t>();
  const auto first_resource_id = static_cast<int>(kernel.resources.size());
  core::Status status = core::Status::out_of_memory;
  if (core::can_allocate_with_reserve(3 * byte_count)) {
    const auto model =
        core::unpack_network(std::as_bytes(std::span<const std::uint8_t>(copy_from_js<std::uint8_t>(bytes))));
    status = kernel.add_network(model, {.is_visit_log_enabled = is_visit_log_enabled});
  }
  return status == core::Status::ok ? first_resource_id : -static_cast<int>(status);
}

// Returns the estimated loads, followed by the window, for NetworkModel.diagnose().
NumberArray observe_network(Kernel& kernel, Index network_index) {
  core::RunObservations observations = core::observe_network(
      kernel.networks, kernel.resources, kernel.networks.instances[network_index], kernel.scheduler.now(), 0);
  observations.estimated_loads.push_back(observations.window.start);
  observations.estimated_loads.push_back(observations.window.end);
  return copy_numbers(observations.estimated_loads);
}

ReportRecord read_network_report(Kernel& kernel, Index network_index, const NumberArray& offered_loads,
                                 bool should_encode_sketches) {
  return read_report(kernel, network_index, copy_from_js<double>(offered_loads), should_encode_sketches);
}

// Returns each error once, and clears the pending notification.
ErrorRecord take_error(Kernel& kernel, Index network_index) {
  kernel.networks.has_pending_notification = false;
  return to_error_record(std::exchange(kernel.networks.instances[network_index].error, {}));
}

NumberArray take_visits(Kernel& kernel, Index network_index, bool is_departure_list) {
  core::NetworkInstance& network = kernel.networks.instances[network_index];
  return take_rows(is_departure_list ? network.departures : network.visits);
}

void add_text(Kernel& kernel, Index network_index, std::string text) {
  kernel.networks.instances[network_index].extra_texts.push_back(std::move(text));
}

// Returns the customer's number, or a negated status.
double send_customer(Kernel& kernel, Index network_index, Index source_index, Index station_index,
                     const NumberArray& attributes) {
  if (const core::Status status = kernel.scheduler.ensure_capacity(); status != core::Status::ok)
    return -static_cast<double>(status);
  const core::NetworkInstance& network = kernel.networks.instances[network_index];
  return kernel.create_executor().inject_customer(
      network.first_source + source_index, network.first_station + station_index, copy_from_js<double>(attributes));
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void enable_departure_notifications(Kernel* kernel, Index network_index, Index station_index) {
  kernel->create_executor().enable_departure_notifications(kernel->networks.instances[network_index].first_station +
                                                           station_index);
}

EMSCRIPTEN_KEEPALIVE double get_variable(Kernel* kernel, Index network_index, Index variable_index) {
  return kernel->networks.instances[network_index].variables[variable_index].value();
}

EMSCRIPTEN_KEEPALIVE void set_variable(Kernel* kernel, Index network_index, Index variable_index, double value) {
  core::NetworkExecutor executor = kernel->create_executor();
  executor.set_variable(kernel->networks.instances[network_index], variable_index, value);
  executor.finish_host_call();
}

/// Returns the resource that an event other than an arrival concerns, or -1 if its customer has exited.
EMSCRIPTEN_KEEPALIVE int get_event_resource(Kernel* kernel, core::EventKind kind, Index target) {
  using enum core::EventKind;
  const core::NetworkState& networks = kernel->networks;
  if (kind == eligibility) return static_cast<int>(target);
  if (kind == failure || kind == repair_completed)
    return static_cast<int>(kernel->resources.get_joint_tables().units[target].resource);
  if (kind != sharing_completed && kind != saturated_arrival) {
    if (kind != transfer && kind != visit_timeout) {
      target =
          target < kernel->resources.get_request_pool().capacity() ? kernel->resources.get_request(target).owner : ~0U;
    }
    target = target < networks.customers.capacity() ? networks.customers[target].station : ~0U;
  }
  return target < networks.stations.size() ? static_cast<int>(networks.stations[target].servers) : -1;
}
}

EMSCRIPTEN_BINDINGS(attached_network) {
  using emscripten::function;
  function("addNetwork", &add_network);
  function("observeNetwork", &observe_network);
  function("readNetworkReport", &read_network_report);
  function("listReportKeys", &list_report_keys);
  function("takeNetworkError", &take_error);
  function("takeVisits", &take_visits);
  function("addNetworkText", &add_text);
  function("sendCustomer", &send_customer);
}

}  // namespace tickless::wasm
