// Expected arrival rates and server counts in a time window.
#include <algorithm>
#include <cmath>
#include <limits>

#include "tickless/model/offered_load.hpp"
#include "tickless/model/termination.hpp"

namespace tickless::core {
namespace {

using Timing = CompiledSource::Timing;

double get_max_arrival_count(const CompiledSource& source) { return std::ceil(source.limit / source.batch_size); }

bool has_constant_rate(const CompiledSource& source) {
  return source.timing != Timing::rate_schedule && source.timing != Timing::listed_times;
}

// For a source with a constant rate. The result is 1 if the mean is unknown, so that its arrivals still have a span.
double get_mean_interarrival_time(const CompiledNetwork& network, const CompiledSource& source) {
  if (source.timing == Timing::rate_states) return 1 / source.mean_rate;
  const double mean = source.timing == Timing::interarrival ? network.values[source.interarrival].mean : 1;
  return std::isnan(mean) ? 1 : mean;
}

// Returns the fraction of its time on duty during which a busy unit is up, or 1 if that is unknown.
double compute_availability(const CompiledNetwork& network, const CompiledPool& pool) {
  if (pool.failure_clock == FailureClock::none || !pool.is_load_static) return 1;
  return network.values[pool.uptime].mean / (network.values[pool.uptime].mean + network.values[pool.repair].mean);
}

// Returns the expected times of the first and the last arrival of a source that ends, or `start > end` if it has none.
TimeWindow compute_arrival_span(const CompiledNetwork& network, const CompiledSource& source) {
  const double arrival_count = get_max_arrival_count(source);
  constexpr TimeWindow kNoArrivals{kUnlimited, 0};
  if (arrival_count == 0) return kNoArrivals;
  if (has_constant_rate(source)) return {0, arrival_count * get_mean_interarrival_time(network, source)};
  if (source.timing == Timing::listed_times) {
    const auto count = static_cast<std::size_t>(std::min(arrival_count, static_cast<double>(source.times.size())));
    return {source.times.front(), source.times[count - 1]};
  }
  ScheduleIntegral::Cursor cursor;
  const auto* segment = arrival_count < kUnlimited ? source.rates.advance(cursor, arrival_count) : nullptr;
  const double end_time = segment != nullptr ? source.rates.get_time(cursor, *segment) : source.rates.get_end_time();
  return end_time > 0 ? TimeWindow{0, end_time} : kNoArrivals;
}

// Returns the expected number of customers that `source` creates before `time`, or up to and including it.
double count_customers(const CompiledNetwork& network, const CompiledSource& source, double time, bool is_inclusive) {
  if (has_constant_rate(source)) {
    if (source.limit == 0 || (time == 0 && !is_inclusive)) return 0;
    const double end_time = compute_arrival_span(network, source).end;
    return time >= end_time ? source.limit : source.limit * time / end_time;
  }
  if (source.timing == Timing::rate_schedule) {
    return std::min(source.limit, source.batch_size * source.rates.integrate(time));
  }
  const auto end = std::ranges::partition_point(
      source.times, [=](double arrival_time) { return is_inclusive ? arrival_time <= time : arrival_time < time; });
  return std::min(source.limit, source.batch_size * static_cast<double>(end - source.times.begin()));
}

// `span_start` is the time of the network's first arrival, or NaN if a source is endless.
double compute_arrival_rate(const CompiledNetwork& network, const CompiledSource& source, TimeWindow window,
                            double span_start) {
  if (is_endless(source)) {
    return source.batch_size * (has_constant_rate(source) ? 1 / get_mean_interarrival_time(network, source)
                                                          : source.rates.compute_mean(window.start, window.end));
  }
  if (window.end == kUnlimited) return 0;
  double count =
      count_customers(network, source, window.end, true) - count_customers(network, source, window.start, false);
  // Listed arrivals that start the window have one interval fewer than arrivals.
  if (source.timing == Timing::listed_times && source.times.front() == window.start && window.start == span_start) {
    count -= source.batch_size;
  }
  return std::max(count, 0.0) / (window.end - window.start);
}

}  // namespace

TrafficInputs compute_traffic_inputs(const CompiledNetwork& network, TimeWindow window) {
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  TimeWindow span{kUndefined, kUndefined};
  bool has_arrivals = true;
  if (std::ranges::none_of(network.sources, is_endless)) {
    span = {kUnlimited, 0};
    for (const CompiledSource& source : network.sources) {
      const auto [start, end] = compute_arrival_span(network, source);
      span = {std::min(span.start, start), std::max(span.end, end)};
    }
    // A window that excludes every arrival has a load of 0, whereas a network without arrivals has none.
    has_arrivals = span.start > span.end || (window.start <= span.end && window.end >= span.start);
    if (has_arrivals) window = {std::max(window.start, span.start), std::min(window.end, span.end)};
  }
  const bool is_defined = window.end > window.start;
  TrafficInputs inputs;
  for (const CompiledSource& source : network.sources) {
    const double rate = is_defined && has_arrivals ? compute_arrival_rate(network, source, window, span.start) : 0;
    inputs.arrival_rates.push_back(is_defined && source.timing != Timing::saturated ? rate : kUndefined);
  }
  for (Index index = 0; index < network.get_pool_count(); ++index) {
    const CompiledPool& pool = network.get_pool(index);
    const double capacity = !pool.schedule.empty() && is_defined
                                ? pool.capacity_integral.compute_mean(window.start, window.end)
                                : pool.options.capacity;
    inputs.server_counts.push_back(capacity * compute_availability(network, pool));
  }
  return inputs;
}

}  // namespace tickless::core
