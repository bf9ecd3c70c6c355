#include "tickless/fitting/arrival_fit.hpp"

#include <iterator>
#include <string>
#include <utility>

#include "arrival_process.hpp"
#include "burst_fit.hpp"
#include "duration_model.hpp"
#include "rate_schedule.hpp"
#include "special_functions.hpp"

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMinArrivalCount = 10;
constexpr double kDispersionIntervalCount = 20;

/// Returns the size that all groups of simultaneous `times` have, apart from the last, or 1 if the sizes differ.
std::size_t find_batch_size(std::span<const double> times) {
  const auto size = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), times[0]) - times.begin());
  std::size_t mismatch_count = 0;
  for (std::size_t begin = 0, end = 0; begin < times.size(); begin = end) {
    while (end < times.size() && times[end] == times[begin]) ++end;
    if (end - begin != size) ++mismatch_count;
  }
  // The last batches of a log can be incomplete.
  return times.size() >= 5 * size && mismatch_count * size * 20 <= times.size() ? size : 1;
}

/// Returns the observed and the fitted rate for each hour of a periodic grid, or for 48 parts of the window.
std::vector<RateProfileBin> compute_rate_profile(std::span<const double> times, TimeWindow window,
                                                 const ScheduleChoice& choice) {
  const PeriodGrid& grid = *choice.grid;
  const BinnedArrivals arrivals(times, window, grid);
  const std::size_t group_size = grid.is_periodic ? 4 : 2;
  std::vector<RateProfileBin> profile;
  for (std::size_t begin = 0; begin < grid.bin_count; begin += group_size) {
    double count = 0;
    double exposure = 0;
    double rate_sum = 0;
    for (std::size_t index = begin; index < begin + group_size; ++index) {
      count += arrivals.counts[index];
      exposure += arrivals.exposures[index];
      rate_sum += choice.fit.rates[index];
    }
    profile.push_back({grid.get_bin_start(begin), grid.get_bin_start(begin + group_size),
                       exposure > 0 ? count / exposure : 0, rate_sum / static_cast<double>(group_size)});
  }
  return profile;
}

/// Returns whether the exponential distribution is unacceptable for `gaps`, allowing for rounded times.
bool is_non_exponential(const Sample& gaps) {
  const double mean = compute_moments(gaps.exact).mean;
  if (is_constant_sample(gaps)) return true;
  // Rounding that is as coarse as the gaps hides their distribution.
  if (gaps.resolution > mean / 3 && gaps.exact.front().value == 0) return false;
  const auto cdf = [&](double x) { return compute_hazard_tails(std::max(0.0, x) / mean).cdf; };
  const CdfDistance distance = gaps.compute_distance(cdf, gaps.resolution / 2);
  return distance.statistic > 1.63 && distance.ks > 0.04;
}

}  // namespace

ArrivalFit fit_arrival_process(std::span<const double> times, TimeWindow window, std::span<const PeriodGrid> grids,
                               const ArrivalHints& hints) {
  const std::size_t batch_size = find_batch_size(times);
  const auto arrival_count = static_cast<double>(times.size());
  std::vector<double> batch_times;
  if (batch_size > 1) {
    std::unique_copy(times.begin(), times.end(), std::back_inserter(batch_times));
    times = batch_times;
  }
  std::vector<double> gap_values;
  for (std::size_t index = 1; index < times.size(); ++index) gap_values.push_back(times[index] - times[index - 1]);
  const Sample gaps(std::move(gap_values), {}, get_time_tolerance(window));

  ArrivalFit result;
  result.start_time = grids[0].origin;
  result.process.batch = static_cast<std::int64_t>(batch_size);
  result.mean_rate = arrival_count / window.get_length();
  const double event_rate = static_cast<double>(times.size()) / window.get_length();
  const ScheduleChoice constant_choice{grids.data(), {std::vector(grids[0].bin_count, event_rate), 0}};
  // The gaps of arrivals in only a part of the window would overstate the rate.
  const bool are_gaps_usable =
      times.size() >= 3 && times.back() - times.front() > (window.get_length() - 2 / event_rate) * 0.95;
  const bool is_regular = are_gaps_usable && is_constant_sample(gaps) && gaps.max_value > 0;
  const bool is_small = times.size() < kMinArrivalCount;
  ScheduleChoice choice = is_regular || is_small ? constant_choice : select_rate_schedule(times, window, grids);
  if (hints.pooled_schedule && !is_regular) {
    ScheduleChoice scaled_choice = scale_rate_schedule(*hints.pooled_schedule, times, window);
    if (scaled_choice.fit.score > choice.fit.score) choice = std::move(scaled_choice);
  }

  // A repeating schedule is preferred to bursts, because shifts follow it, unless it leaves most of the variation.
  const auto measure_dispersion = [&](const ScheduleChoice& candidate) {
    return compute_dispersion(times, *candidate.grid, candidate.fit.rates, kDispersionIntervalCount);
  };
  const double residual_ratio = measure_dispersion(choice).ratio;
  const bool is_schedule_weak = residual_ratio > 2 && residual_ratio > 0.8 * measure_dispersion(constant_choice).ratio;
  if (!choice.grid->is_periodic || choice.fit.score == 0 || is_schedule_weak) {
    const auto has_bursts = [&](double count) {
      return is_overdispersed(compute_dispersion(times, grids[0], constant_choice.fit.rates, count));
    };
    if (!is_small && (has_bursts(5) || has_bursts(kDispersionIntervalCount) || has_bursts(200))) {
      BurstFit bursts = fit_bursts(times, window, gaps.exact.front().value == 0 ? gaps.resolution : 0);
      if (bursts.score > choice.fit.score) {
        result.process.states = std::move(bursts.states);
        choice = constant_choice;
      }
    }
  }
  const Dispersion dispersion = measure_dispersion(choice);
  result.dispersion = dispersion.ratio;
  result.profile = compute_rate_profile(times, window, choice);
  for (RateProfileBin& bin : result.profile) {
    bin.observed_rate *= static_cast<double>(batch_size);
    bin.fitted_rate *= static_cast<double>(batch_size);
  }
  if (is_small) {
    result.warnings.push_back(
        {"SMALL_SAMPLE", "The number of arrivals is " + std::to_string(times.size()) +
                             ". Fewer than 10 cannot show a pattern, so the rate is a rough estimate."});
  }
  if (!result.process.states.empty()) return result;

  if (is_regular || (!is_small && !hints.are_gaps_distorted && choice.fit.score == 0 && are_gaps_usable &&
                     is_non_exponential(gaps))) {
    result.process.interarrival = select_distribution(gaps);
    return result;
  }
  for (double& rate : choice.fit.rates) rate = round_to_digits(rate);
  result.process.rate = create_schedule(*choice.grid, choice.fit.rates);
  if (is_overdispersed(dispersion) && dispersion.ratio > 1.5) {
    result.warnings.push_back(
        {"OVERDISPERSED", "The variance of the arrival counts is " +
                              std::to_string(std::lround(100 * dispersion.ratio)) +
                              "% of the variance under the fitted rate, so the model can understate waits."});
  }
  return result;
}

ArrivalFit fit_arrivals(std::vector<double> times, DayLength day_length) {
  std::sort(times.begin(), times.end());
  TICKLESS_ASSERT(times.size() >= 2 && times.front() < times.back());
  // n arrivals span n - 1 interarrival times.
  const double mean_gap = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  const TimeWindow window{times.front(), times.back() + mean_gap};
  return fit_arrival_process(times, window, list_period_grids(window, day_length));
}

}  // namespace tickless::core::fitting
