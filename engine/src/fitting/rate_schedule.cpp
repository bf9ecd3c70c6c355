#include "rate_schedule.hpp"

#include <numeric>
#include <utility>

#include "special_functions.hpp"

namespace tickless::core::fitting {

BinnedArrivals::BinnedArrivals(std::span<const double> times, TimeWindow window, const PeriodGrid& grid)
    : counts(grid.bin_count), exposures(grid.bin_count) {
  for (const double time : times) ++counts[grid.get_bin_index(time)];
  grid.visit_overlaps(window, [&](std::size_t index, double duration) { exposures[index] += duration; });
}

RateScheduleFit fit_rate_schedule(const BinnedArrivals& arrivals, double step_penalty) {
  const std::size_t bin_count = arrivals.counts.size();
  // For the best partition of the first i bins: its score, and the start and the rate of its last block.
  std::vector<double> scores(bin_count + 1, -kInfinity);
  std::vector<std::size_t> block_starts(bin_count + 1);
  std::vector<double> block_rates(bin_count + 1);
  scores[0] = 0;
  double constant_score = 0;
  for (std::size_t end = 1; end <= bin_count; ++end) {
    double count = 0;
    double exposure = 0;
    for (std::size_t start = end; start-- > 0;) {
      count += arrivals.counts[start];
      exposure += arrivals.exposures[start];
      if (exposure <= 0) continue;
      const double score = scores[start] + (count > 0 ? count * compute_log(count / exposure) : 0) - step_penalty;
      if (start == 0) constant_score = score;
      if (score < scores[end]) continue;
      scores[end] = score;
      block_starts[end] = start;
      block_rates[end] = count / exposure;
    }
  }
  RateScheduleFit fit{std::vector<double>(bin_count), scores[bin_count] - constant_score};
  for (std::size_t end = bin_count; end > 0; end = block_starts[end]) {
    for (std::size_t index = block_starts[end]; index < end; ++index) fit.rates[index] = block_rates[end];
  }
  return fit;
}

Dispersion compute_dispersion(std::span<const double> times, const PeriodGrid& grid, std::span<const double> rates,
                              double expected_count) {
  const double width = grid.get_bin_width();
  std::vector<double> integrals{0};
  for (const double rate : rates) integrals.push_back(integrals.back() + rate * width);
  // The integral of the rate transforms Poisson arrivals to arrivals at the rate 1.
  const auto integrate_rate = [&](double time) {
    const double cycle_count = grid.is_periodic ? std::floor((time - grid.origin) / grid.period) : 0;
    const double phase = std::max(0.0, time - grid.origin - cycle_count * grid.period);
    const std::size_t index = std::min(static_cast<std::size_t>(phase / width), rates.size() - 1);
    return cycle_count * integrals.back() + integrals[index] + rates[index] * (phase - grid.get_bin_start(index));
  };
  const double start = integrate_rate(times.front());
  const double interval_count = std::floor((integrate_rate(times.back()) - start) / expected_count);
  if (!(interval_count >= 3)) return {};
  std::vector<double> counts(static_cast<std::size_t>(interval_count));
  for (const double time : times) {
    const auto index = static_cast<std::size_t>(std::max(0.0, integrate_rate(time) - start) / expected_count);
    if (index < counts.size()) ++counts[index];
  }
  double square_sum = 0;
  for (const double count : counts) square_sum += (count - expected_count) * (count - expected_count);
  const double ratio = square_sum / expected_count / (interval_count - 1);
  return {ratio, (ratio - 1) * std::sqrt((interval_count - 1) / 2)};
}

ScheduleChoice select_rate_schedule(std::span<const double> times, TimeWindow window,
                                    std::span<const PeriodGrid> grids) {
  const auto count = static_cast<double>(times.size());
  const double step_penalty = std::max(4.0, compute_log(count) / 2);
  ScheduleChoice choice{grids.data(), {std::vector(grids[0].bin_count, count / window.get_length()), 0}};
  for (const PeriodGrid& grid : grids) {
    const BinnedArrivals arrivals(times, window, grid);
    RateScheduleFit fit = fit_rate_schedule(arrivals, step_penalty);
    if (fit.score <= choice.fit.score + 2) continue;
    if (grid.is_periodic) {
      const double cycle_count = window.get_length() / grid.period;
      const double count_per_hour = count / window.get_length() * 4 * grid.get_bin_width();
      const Dispersion short_dispersion = compute_dispersion(times, grid, fit.rates, 5);
      const Dispersion long_dispersion = compute_dispersion(times, grid, fit.rates, std::max(20.0, count_per_hour));
      const Dispersion dispersion = short_dispersion.ratio > long_dispersion.ratio ? short_dispersion : long_dispersion;
      // The schedule absorbs the variation of one cycle.
      const double inflation = dispersion.ratio * cycle_count / std::max(0.5, cycle_count - 1);
      if (is_overdispersed(dispersion)) fit = fit_rate_schedule(arrivals, 1.5 * step_penalty * inflation);
    }
    if (fit.score > choice.fit.score + 2) choice = {&grid, std::move(fit)};
  }
  return choice;
}

ScheduleChoice scale_rate_schedule(ScheduleChoice choice, std::span<const double> times, TimeWindow window) {
  const BinnedArrivals arrivals(times, window, *choice.grid);
  std::vector<double>& rates = choice.fit.rates;
  const auto count = static_cast<double>(times.size());
  const double factor = count / std::inner_product(rates.begin(), rates.end(), arrivals.exposures.begin(), 0.0);
  choice.fit.score = 0;
  for (std::size_t index = 0; index < rates.size(); ++index) {
    rates[index] *= factor;
    if (arrivals.counts[index] > 0)
      choice.fit.score += arrivals.counts[index] * compute_log(rates[index] * window.get_length() / count);
  }
  return choice;
}

}  // namespace tickless::core::fitting
