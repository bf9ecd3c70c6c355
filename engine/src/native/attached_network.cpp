#include <algorithm>
#include <cmath>
#include <deque>
#include <exception>
#include <span>
#include <unordered_map>
#include <utility>

#include "tickless/detail/message_format.hpp"
#include "tickless/detail/network_output.hpp"
#include "tickless/flow/network_builder.hpp"
#include "tickless/network.hpp"
#include "tickless/simulation.hpp"

namespace tickless {

/// The host's state of a simulation's networks, in the order of NetworkState::instances.
class detail::AttachedNetworks final : public NetworkListener {
 public:
  struct Subscription {
    std::string station;
    VisitCallback listener;
    bool is_active = true;
  };

  struct Entry {
    std::shared_ptr<const core::CompiledNetwork> model;
    VisitCallback visit_log;
    std::vector<std::shared_ptr<Subscription>> subscriptions{};
    std::vector<std::string> extra_texts{};  ///< A copy of the instance's, which outlives a reset by a callback.
    std::unordered_map<std::string, std::size_t> text_indices{};
  };

  explicit AttachedNetworks(Simulation& simulation) : sim(simulation) {}

  [[nodiscard]] core::Kernel& get_kernel() const {
    if (kernel == nullptr) throw_stale_object_error();
    return *kernel;
  }

  // All visits and errors are removed from the kernel first, because a callback may reset the simulation.
  void collect_output() override {
    kernel->networks.has_pending_notification = false;
    std::exception_ptr exception;
    struct Batch {
      const Entry* entry;
      core::TrivialVector<double> visits;
      core::TrivialVector<double> departures;
    };
    std::vector<Batch> batches;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      core::NetworkInstance& instance = kernel->networks.instances[index];
      if (!instance.visits.empty() || !instance.departures.empty()) {
        batches.push_back(
            {&entries[index], std::exchange(instance.visits, {}), std::exchange(instance.departures, {})});
      }
      if (exception || instance.error.code == core::NetworkErrorCode::none) continue;
      const core::NetworkError error = std::exchange(instance.error, {});
      exception = std::make_exception_ptr(create_network_error(error, kernel->scheduler.now()));
    }
    // One callback's exception must not lose the visits of another.
    const auto call_guarded = [&](const auto& action) {
      try {
        action();
      } catch (...) {
        if (!exception) exception = std::current_exception();
      }
    };
    for (const Batch& batch : batches) {
      const Entry& entry = *batch.entry;
      call_guarded([&] { deliver_visits(*entry.model, entry.extra_texts, batch.visits, entry.visit_log); });
      const auto subscriptions = entry.subscriptions;  // A listener may add or remove listeners.
      deliver_visits(*entry.model, entry.extra_texts, batch.departures, [&](const Visit& visit) {
        for (const auto& subscription : subscriptions) {
          if (kernel != nullptr && subscription->is_active && subscription->station == visit.station)
            call_guarded([&] { subscription->listener(visit); });
        }
      });
    }
    if (exception) std::rethrow_exception(exception);
  }

  void remove_listeners() override {
    for (Entry& entry : entries) std::exchange(entry.subscriptions, {});
  }

  /// Returns the value that represents `text` in a network, which it adds if necessary.
  double intern_text(core::Index network_index, const std::string& text) {
    Entry& entry = entries[network_index];
    for (std::size_t index = entry.text_indices.size(); index < entry.model->texts.size(); ++index) {
      entry.text_indices.emplace(entry.model->texts[index], index);
    }
    const auto [position, is_new] =
        entry.text_indices.emplace(text, entry.model->texts.size() + entry.extra_texts.size());
    if (is_new) {
      entry.extra_texts.push_back(text);
      kernel->networks.instances[network_index].extra_texts.push_back(text);
    }
    return static_cast<double>(position->second);
  }

  Simulation& sim;
  std::deque<Entry> entries;  // A callback may attach a network, which must not move the others.
};

namespace {

// Returns the index of the element of `items` that is called `name`. `kind` is for the error message.
template <class Items>
core::Index find_name_index(const char* kind, std::string_view name, const Items& items, double now) {
  for (core::Index index = 0; index < items.size(); ++index) {
    if (items[index].name == name) return index;
  }
  const std::string name_text(name);
  core::Message message("{}; {suggestion}", {name_text, name_text});
  for (const auto& item : items) message.arguments.push_back(item.name);
  if (items.empty()) message = core::Message("{}; the model has none", {name_text});
  throw Error(Error::Code::invalid_argument, std::string("there is no ") + kind + ' ' + detail::format_message(message),
              now);
}

}  // namespace

Network::Network(Simulation& sim, const CompiledNetwork& network, AttachOptions options) {
  core::Kernel& kernel = sim.kernel_;
  detail::NameTable& resource_names = *sim.resources_.get_table();
  const core::CompiledNetwork& model = *network.model();
  for (core::Index index = 0; index < model.get_pool_count(); ++index) {
    if (!resource_names.contains(model.get_pool(index).name)) continue;
    const core::Message message("there is already a station or resource named {}", {model.get_pool(index).name});
    throw Error(Error::Code::invalid_argument, detail::format_message(message), sim.now());
  }
  const core::Status status =
      kernel.add_network(network.model(), {.is_visit_log_enabled = static_cast<bool>(options.visit_log)});
  if (status != core::Status::ok) {
    detail::throw_capacity_error(status, {core::kMaxObjectCount, "sources, or stations and resources"}, sim.now());
  }
  for (core::Index index = 0; index < model.get_pool_count(); ++index) {
    resource_names.add(model.get_pool(index).name, kernel.networks.instances.back().first_resource + index);
  }
  if (!sim.networks_) sim.networks_ = std::make_shared<detail::AttachedNetworks>(sim);
  networks_ = std::static_pointer_cast<detail::AttachedNetworks>(sim.networks_);
  networks_->kernel = &kernel;
  index_ = static_cast<core::Index>(networks_->entries.size());
  networks_->entries.push_back({network.model(), std::move(options.visit_log)});
}

NetworkReport Network::report() const { return detail::create_network_report(networks_->get_kernel(), index_); }

core::NetworkInstance& Network::get_instance() const { return networks_->get_kernel().networks.instances[index_]; }

core::ResourceId Network::find_servers(std::string_view station) const {
  const core::NetworkInstance& instance = get_instance();
  return instance.first_resource + find_name_index("station", station, instance.model->stations, networks_->sim.now());
}

double Network::get_capacity(std::string_view station) const {
  return networks_->get_kernel().resources[find_servers(station)].capacity;
}

double Network::count_in_service(std::string_view station) const {
  return networks_->get_kernel().resources[find_servers(station)].in_use;
}

double Network::count_waiting(std::string_view station) const {
  return networks_->get_kernel().resources[find_servers(station)].get_queue_length();
}

void Network::set_capacity(std::string_view station, double capacity) const {
  const core::ResourceId servers = find_servers(station);
  core::Kernel& kernel = networks_->get_kernel();
  if (!(capacity >= 0) || capacity != std::trunc(capacity)) {
    detail::throw_invalid_argument("capacity must be an integer, 0 or more", capacity, kernel.scheduler.now());
  }
  if (kernel.set_capacity(servers, capacity + 0.0) == core::Status::ok) return;
  detail::throw_invalid_argument("capacity must be at most 100,000 with failures or setups", capacity,
                                 kernel.scheduler.now());
}

Resource Network::get_resource(std::string_view name) const {
  const core::NetworkInstance& instance = get_instance();
  const core::Index index = find_name_index("resource", name, instance.model->resources, networks_->sim.now());
  return {instance.first_resource + static_cast<core::Index>(instance.model->stations.size()) + index, networks_->sim};
}

double Network::get_variable(std::string_view name) const {
  const core::NetworkInstance& instance = get_instance();
  return instance.variables[find_name_index("variable", name, instance.model->variables, networks_->sim.now())].value();
}

void Network::set_variable(std::string_view name, double value) const {
  core::NetworkInstance& instance = get_instance();
  const double now = networks_->sim.now();
  const core::Index index = find_name_index("variable", name, instance.model->variables, now);
  if (!std::isfinite(value)) detail::throw_invalid_argument("value must be finite", value, now);
  detail::ProcessRuntime::get_or_create(networks_->sim).check_modifiable();
  core::NetworkExecutor executor = networks_->get_kernel().create_executor();
  executor.set_variable(instance, index, value + 0.0);
  executor.finish_host_call();
}

std::uint64_t Network::send_customer(std::string_view station, const Attributes& attributes,
                                     const SendOptions& options) const {
  const core::NetworkInstance& instance = get_instance();
  const core::CompiledNetwork& model = *instance.model;
  const double now = networks_->sim.now();
  const core::Index station_index = find_name_index("station", station, model.stations, now);
  const core::Index source_index = options.source ? find_name_index("source", *options.source, model.sources, now)
                                                  : static_cast<core::Index>(model.sources.size());
  detail::ProcessRuntime::get_or_create(networks_->sim).check_modifiable();
  std::vector<double> values(model.attributes.size(), std::nan(""));  // NaN marks an omitted attribute.
  for (const auto& [name, value] : attributes) {
    const core::Index index = find_name_index("attribute", name, model.attributes, now);
    const bool is_text = model.attributes[index].type == core::ValueType::text;
    const double* number = std::get_if<double>(&value);
    if (is_text ? number != nullptr : number == nullptr || !std::isfinite(*number)) {
      throw Error(Error::Code::invalid_argument,
                  "the attribute \"" + name + "\" must be " + (is_text ? "a string" : "a finite number"), now);
    }
    values[index] = is_text ? networks_->intern_text(index_, std::get<std::string>(value)) : *number + 0.0;
  }
  core::Kernel& kernel = networks_->get_kernel();
  if (const core::Status status = kernel.scheduler.ensure_capacity(); status != core::Status::ok) {
    detail::throw_capacity_error(status, now);
  }
  return static_cast<std::uint64_t>(kernel.create_executor().inject_customer(
      instance.first_source + source_index, instance.first_station + station_index, values));
}

std::function<void()> Network::on_departure(std::string_view station, VisitCallback listener) const {
  using Subscription = detail::AttachedNetworks::Subscription;
  const core::NetworkInstance& instance = get_instance();
  const double now = networks_->sim.now();
  const core::Index station_index = find_name_index("station", station, instance.model->stations, now);
  if (!listener) throw Error(Error::Code::invalid_argument, "listener must not be null", now);
  networks_->get_kernel().create_executor().enable_departure_notifications(instance.first_station + station_index);
  auto& subscriptions = networks_->entries[index_].subscriptions;
  std::erase_if(subscriptions, [](const auto& subscription) { return !subscription->is_active; });
  subscriptions.push_back(std::make_shared<Subscription>(Subscription{std::string(station), std::move(listener)}));
  return [weak_subscription = std::weak_ptr(subscriptions.back())] {
    if (const auto subscription = weak_subscription.lock()) subscription->is_active = false;
  };
}

Network attach(Simulation& sim, const CompiledNetwork& network, AttachOptions options) {
  return {sim, network, std::move(options)};
}

Network attach(Simulation& sim, NetworkSpec spec, AttachOptions options) {
  spec.has_injected_customers = true;
  return {sim, CompiledNetwork(std::move(spec)), std::move(options)};
}

}  // namespace tickless
