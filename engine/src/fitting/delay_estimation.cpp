#include "delay_estimation.hpp"

namespace tickless::core::fitting {
namespace {

/// An activity receives a delay station if servers were idle for this share of its waiting time.
constexpr double kMinIdleShare = 0.25;

}  // namespace

SampleMoments estimate_delay(const CaseLog& log, std::size_t activity, const PoolList& pools) {
  WeightedValues delays;
  double total_wait = 0;
  double total_idle_time = 0;
  double total_service = 0;
  double total_delay = 0;
  for (const auto index : log.steps_by_activity[activity]) {
    const Step& step = log.steps[index];
    if (!step.is_served() || !step.is_wait_observed) continue;
    IdlePeriods::Overlap overlap{0, step.ready_time};
    for (std::size_t pool_index = 0; pool_index < pools.size() && step.get_wait() > 0; ++pool_index) {
      const auto candidate = pools[pool_index]->idle_periods.find_overlap({step.ready_time, step.start_time});
      if (pool_index == 0 || (candidate.duration > overlap.duration) == pools[pool_index]->is_alternative)
        overlap = candidate;
    }
    total_wait += step.get_wait();
    total_idle_time += overlap.duration;
    total_service += step.end_time - step.start_time;
    total_delay += overlap.last_time - step.ready_time;
    delays.push_back({overlap.last_time - step.ready_time, 1});
  }
  // With short shifts, a long wait has little idle time. With several required pools, each can be idle in turn.
  const bool has_skipped_shifts = (pools.size() == 1 || pools[0]->is_alternative) && total_delay > 0.6 * total_wait;
  const bool is_significant =
      (total_idle_time > kMinIdleShare * total_wait || has_skipped_shifts) && total_idle_time > 0.01 * total_service;
  return is_significant ? compute_moments(delays) : SampleMoments{0, 0};
}

DiscoveredStation create_delay_station(const std::string& name, SampleMoments delay, const std::string& destination) {
  const double variation = delay.sd / delay.mean;
  FittedDistribution service{DistributionKind::kConstant, {round_to_digits(delay.mean)}};
  if (variation > 0.01) {
    service = {DistributionKind::kGamma,
               {round_to_digits(1 / (variation * variation)), round_to_digits(delay.sd * variation)}};
  }
  return {.name = name, .service = {{{}, service}}, .to = {{{}, {{destination, 1}}}}};
}

}  // namespace tickless::core::fitting
