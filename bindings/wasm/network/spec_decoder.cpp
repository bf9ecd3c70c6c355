// Converts a JavaScript model to a NetworkSpec.
#include <string>
#include <utility>

#include "model.hpp"
#include "value_decoder.hpp"

namespace tickless::wasm {
namespace {

class SpecDecoder : ValueDecoder {
 public:
  std::optional<NetworkSpec> decode_model(const val& model) {
    NetworkSpec spec;
    decode_property(model, "until", spec.until);
    decode_property(model, "warmup", spec.warmup);
    decode_property(model, "timeTarget", spec.time_target);
    decode_property(model, "variables", spec.variables);
    decode_property(model, "metrics", spec.metrics);
    const auto decode_item = [&](std::string name, const val& object, auto& item) {
      item.name = std::move(name);
      decode_object(object, item);
    };
    decode_entries(model, "resources", spec.resources, decode_item);
    decode_entries(model, "sources", spec.sources, decode_item);
    decode_entries(model, "stations", spec.stations, decode_item);
    if (const val report = get_property(model, "report"); !report.isUndefined()) decode_object(report, spec.report);
    const double table_byte_count = 3.0 * sizeof(core::Index) * spec.sources.size() * spec.stations.size();
    return has_memory(table_byte_count) ? std::optional(std::move(spec)) : std::nullopt;
  }

 private:
  template <class Spec>
  void decode_section(const val& object, const char* key, std::optional<Spec>& spec) {
    if (const val section = get_property(object, key); !section.isUndefined()) decode_object(section, spec.emplace());
  }

  template <class Spec>
  void decode_list(const val& list, std::vector<Spec>& specs) {
    if (list.isUndefined()) return;
    specs = std::vector<Spec>(reserve_items(list));
    for (std::size_t index = 0; index < specs.size(); ++index) decode_object(get_item(list, index), specs[index]);
  }

  void decode_object(const val& object, ReportSpec& report) {
    decode_property(object, "interval", report.interval);
    decode_property(object, "period", report.period);
    decode_property(object, "groupBy", report.group_by);
    decode_property(object, "quantiles", report.quantiles);
  }

  void decode_object(const val& object, FailureSpec& failures) {
    decode_property(object, "uptime", failures.uptime);
    decode_property(object, "repair", failures.repair);
    decode_property(object, "resources", failures.resources);
    failures.clock = static_cast<UptimeClock>(find_option(object, "clock", {"elapsed", "busy"}));
  }

  void decode_object(const val& object, ResourceSpec& resource) {
    decode_property(object, "capacity", resource.capacity);
    decode_property(object, "preemptive", resource.preemptive);
    decode_property(object, "cost", resource.cost);
    decode_section(object, "failures", resource.failures);
  }

  void decode_object(const val& object, RateState& state) {
    decode_property(object, "rate", state.rate);
    decode_property(object, "duration", state.duration);
    decode_property(object, "next", state.next);
  }

  void decode_object(const val& object, SourceSpec& source) {
    decode_property(object, "interarrival", source.interarrival);
    if (const val rate = get_property(object, "rate"); !rate.isUndefined()) {
      const val states = get_property(rate, "states");
      states.isUndefined() ? decode_value(rate, source.rate) : decode_list(states, source.rate_states);
    }
    decode_property(object, "times", source.times);
    decode_property(object, "saturated", source.saturated);
    decode_property(object, "batch", source.batch);
    decode_property(object, "limit", source.limit);
    decode_property(object, "attributes", source.attributes);
    decode_property(object, "priority", source.priority);
    decode_property(object, "to", source.to);
  }

  void decode_object(const val& object, AlternativeSpec& alternative) {
    decode_property(object, "resources", alternative.resources);
    decode_property(object, "service", alternative.service);
    decode_property(object, "priority", alternative.priority);
    decode_property(object, "minWait", alternative.min_wait);
  }

  void decode_object(const val& object, BatchServiceSpec& batch) {
    decode_property(object, "minSize", batch.min_size);
    decode_property(object, "maxSize", batch.max_size);
    decode_property(object, "timeout", batch.timeout);
  }

  void decode_object(const val& object, SetupSpec& setup) {
    decode_property(object, "attribute", setup.attribute);
    decode_property(object, "duration", setup.duration);
  }

  void decode_object(const val& object, StationSpec& station) {
    decode_property(object, "service", station.service);
    decode_property(object, "servers", station.servers);
    decode_property(object, "queueCapacity", station.queue_capacity);
    station.when_full = static_cast<WhenFull>(find_option(object, "whenFull", {"reject", "block"}));
    station.discipline =
        static_cast<QueueDiscipline>(find_option(object, "discipline", {"fifo", "lifo", "shortest", "sharing"}));
    decode_property(object, "preemptive", station.preemptive);
    decode_property(object, "patience", station.patience);
    decode_property(object, "resources", station.resources);
    decode_property(object, "acquire", station.acquire);
    decode_property(object, "release", station.release);
    decode_list(get_property(object, "alternatives"), station.alternatives);
    decode_property(object, "priority", station.priority);
    decode_property(object, "waitUntil", station.wait_until);
    decode_property(object, "assignAtStart", station.assign_at_start);
    decode_property(object, "assign", station.assign);
    decode_property(object, "balk", station.balk);
    decode_property(object, "timeout", station.timeout);
    decode_section(object, "batchService", station.batch_service);
    decode_section(object, "setup", station.setup);
    decode_section(object, "failures", station.failures);
    decode_property(object, "waitTarget", station.wait_target);
    decode_property(object, "cost", station.cost);
    decode_property(object, "onReject", station.on_reject);
    decode_property(object, "onRenege", station.on_renege);
    decode_property(object, "to", station.to);
  }
};

}  // namespace

std::optional<NetworkSpec> decode_network_spec(const emscripten::val& model) {
  return SpecDecoder().decode_model(model);
}

}  // namespace tickless::wasm
