#include "burst_fit.hpp"

#include <array>
#include <numeric>

#include "special_functions.hpp"

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMaxStateCount = 6;
constexpr std::size_t kMaxIntervalCount = 20'000;
constexpr int kMaxIterationCount = 100;

using StateVector = std::array<double, kMaxStateCount>;

/// Arrival counts in consecutive intervals.
struct CountSeries {
  double interval_width;
  double coverage;                      // The fraction of the log that the intervals cover.
  std::vector<double> distinct_counts;  // In ascending order.
  std::vector<std::uint32_t> symbols;   // For each interval, an index into `distinct_counts`.
};

struct HiddenMarkovModel {
  std::size_t state_count;
  StateVector means{};  // Of the count in one interval.
  StateVector occupancies{};
  std::array<StateVector, kMaxStateCount> transitions{};
  double log_likelihood = -kInfinity;  // Without the term that depends on the counts alone.
};

/// Intervals are one to four mean interarrival times wide. A log that has too many is sampled in evenly spaced runs.
CountSeries count_intervals(std::span<const double> times, TimeWindow window, double resolution) {
  constexpr std::size_t kRunLength = kMaxIntervalCount / 10;
  const double mean_gap = window.get_length() / static_cast<double>(times.size());
  double width = std::clamp(window.get_length() / kMaxIntervalCount, mean_gap, 4 * mean_gap);
  if (resolution > 0) width = std::ceil(width / resolution) * resolution;
  std::vector<double> counts(static_cast<std::size_t>(std::ceil(window.get_length() / width)));
  for (const double time : times) {
    ++counts[std::min(static_cast<std::size_t>((time - window.start + resolution / 2) / width), counts.size() - 1)];
  }
  const std::size_t total_count = counts.size();
  if (total_count > kMaxIntervalCount) {
    for (std::size_t index = 0; index < kMaxIntervalCount; ++index) {
      counts[index] = counts[index / kRunLength * (total_count / 10) + index % kRunLength];
    }
    counts.resize(kMaxIntervalCount);
  }
  CountSeries series{width, static_cast<double>(counts.size()) / static_cast<double>(total_count), counts, {}};
  std::vector<double>& distinct_counts = series.distinct_counts;
  std::sort(distinct_counts.begin(), distinct_counts.end());
  distinct_counts.erase(std::unique(distinct_counts.begin(), distinct_counts.end()), distinct_counts.end());
  for (const double count : counts) {
    const auto position = std::lower_bound(distinct_counts.begin(), distinct_counts.end(), count);
    series.symbols.push_back(static_cast<std::uint32_t>(position - distinct_counts.begin()));
  }
  return series;
}

/// Replaces the parameters by one step of Baum and Welch's algorithm, and stores the likelihood of the old ones.
void improve_model(HiddenMarkovModel& model, const CountSeries& series, std::vector<StateVector>& forward) {
  const std::size_t state_count = model.state_count;
  std::vector<StateVector> emissions;  // For each symbol, relative to its most likely state.
  std::vector<double> log_offsets;
  for (const double count : series.distinct_counts) {
    StateVector terms{};
    for (std::size_t i = 0; i < state_count; ++i) terms[i] = count * compute_log(model.means[i]) - model.means[i];
    log_offsets.push_back(*std::max_element(terms.begin(), terms.begin() + static_cast<std::ptrdiff_t>(state_count)));
    for (std::size_t i = 0; i < state_count; ++i) terms[i] = compute_exp(terms[i] - log_offsets.back());
    emissions.push_back(terms);
  }

  model.log_likelihood = 0;
  StateVector prediction = model.occupancies;
  for (std::size_t t = 0; t < forward.size(); ++t) {
    StateVector& posterior = forward[t];
    double sum = 0;
    for (std::size_t i = 0; i < state_count; ++i) sum += posterior[i] = prediction[i] * emissions[series.symbols[t]][i];
    model.log_likelihood += compute_log(sum) + log_offsets[series.symbols[t]];
    prediction = {};
    for (std::size_t i = 0; i < state_count; ++i) {
      posterior[i] /= sum;
      for (std::size_t j = 0; j < state_count; ++j) prediction[j] += posterior[i] * model.transitions[i][j];
    }
  }

  StateVector visit_counts{};
  StateVector arrival_counts{};
  std::array<StateVector, kMaxStateCount> transition_counts{};
  StateVector backward;  // The likelihood of the counts from t + 1 on, by the state at t + 1, up to a factor.
  backward.fill(1);
  for (std::size_t t = forward.size(); t-- > 0;) {
    StateVector future{};
    double sum = 0;
    for (std::size_t i = 0; i < state_count; ++i) {
      for (std::size_t j = 0; j < state_count; ++j) future[i] += model.transitions[i][j] * backward[j];
      sum += forward[t][i] * future[i];
    }
    const double scale = 1 / sum;
    for (std::size_t i = 0; i < state_count; ++i) {
      const double weight = forward[t][i] * scale;
      visit_counts[i] += weight * future[i];
      arrival_counts[i] += weight * future[i] * series.distinct_counts[series.symbols[t]];
      for (std::size_t j = 0; j < state_count; ++j) transition_counts[i][j] += weight * backward[j];
    }
    for (std::size_t i = 0; i < state_count; ++i) backward[i] = future[i] * scale * emissions[series.symbols[t]][i];
  }
  // The floors keep every sequence possible, so no sum above is 0.
  for (std::size_t i = 0; i < state_count; ++i) {
    const double visit_count = visit_counts[i] + 1e-9;
    model.occupancies[i] = visit_count / static_cast<double>(forward.size());
    model.means[i] = std::max(1e-9, arrival_counts[i] / visit_count);
    for (std::size_t j = 0; j < state_count; ++j) {
      model.transitions[i][j] = std::max(1e-12, model.transitions[i][j] * transition_counts[i][j] / visit_count);
    }
  }
}

/// Starts from persistent states whose means are spaced geometrically around `mean_count`.
HiddenMarkovModel train_model(const CountSeries& series, std::size_t state_count, double mean_count) {
  HiddenMarkovModel model{state_count};
  const auto count = static_cast<double>(state_count);
  const double log_range = compute_log(std::max(2.0, 2 * series.distinct_counts.back() / mean_count));
  for (std::size_t i = 0; i < state_count; ++i) {
    model.means[i] =
        mean_count * (state_count > 1 ? compute_exp(log_range * static_cast<double>(i) / (count - 1)) / 4 : 1);
    model.occupancies[i] = 1 / count;
    for (std::size_t j = 0; j < state_count; ++j) model.transitions[i][j] = (i == j ? 0.95 : 0) + 0.05 / count;
  }
  std::vector<StateVector> forward(series.symbols.size());
  for (int iteration = 0; iteration < kMaxIterationCount; ++iteration) {
    const double previous_likelihood = model.log_likelihood;
    improve_model(model, series, forward);
    if (!(model.log_likelihood - previous_likelihood > 0.02)) break;
  }
  return model;
}

std::vector<FittedRateState> convert_to_states(const HiddenMarkovModel& model, double interval_width,
                                               double max_duration, double mean_rate) {
  std::vector<std::size_t> order(model.state_count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return model.means[i] < model.means[j]; });
  std::vector<FittedRateState> states;
  for (const std::size_t i : order) {
    std::vector<double> weights;
    weights.reserve(order.size());
    for (const std::size_t j : order) weights.push_back(i == j ? 0 : model.transitions[i][j]);
    const double exit_probability = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight = std::max(0.0, std::round(1000 * weight / exit_probability));
    // A log can enter a state and never leave it, but in a model every state must lead to every other.
    double& successor_weight = weights[(states.size() + 1) % weights.size()];
    successor_weight = std::max(successor_weight, 1.0);
    const double duration = std::min(interval_width / exit_probability, max_duration);
    states.push_back({model.means[i], round_to_digits(duration), round_probabilities(weights)});
  }

  // The rates are scaled so that the rounded process has the log's mean rate in its stationary distribution.
  std::vector<double> visit_shares(states.size(), 1);
  for (int iteration = 0; iteration < 10'000; ++iteration) {
    const std::vector<double> previous_shares = visit_shares;
    for (std::size_t j = 0; j < states.size(); ++j) {
      for (std::size_t i = 0; i < states.size(); ++i) visit_shares[j] += previous_shares[i] * states[i].next[j];
      visit_shares[j] /= 2;
    }
  }
  double total_time = 0;
  double total_count = 0;
  for (std::size_t i = 0; i < states.size(); ++i) {
    total_time += visit_shares[i] * states[i].duration;
    total_count += visit_shares[i] * states[i].duration * states[i].rate;
  }
  for (FittedRateState& state : states) {
    const double relative_rate = state.rate * total_time / total_count;
    state.rate = relative_rate < 1e-4 ? 0 : round_to_digits(relative_rate * mean_rate);
    if (states.size() == 2) state.next.clear();
  }
  return states;
}

}  // namespace

std::vector<double> round_probabilities(std::vector<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  double unit_count = 1000;
  for (const double weight : weights) {
    while (weight > 0 && (weight / sum * unit_count < 1 || unit_count < 20 * static_cast<double>(weights.size())))
      unit_count *= 10;
  }
  double remainder = unit_count;
  for (double& weight : weights) remainder -= weight = std::round(weight / sum * unit_count);
  *std::max_element(weights.begin(), weights.end()) += remainder;
  for (double& weight : weights) weight /= unit_count;
  return weights;
}

BurstFit fit_bursts(std::span<const double> times, TimeWindow window, double resolution) {
  const CountSeries series = count_intervals(times, window, resolution);
  const double mean_rate = static_cast<double>(times.size()) / window.get_length();
  const double parameter_penalty = compute_log(static_cast<double>(series.symbols.size())) / 2;
  const double constant_score =
      train_model(series, 1, mean_rate * series.interval_width).log_likelihood - parameter_penalty;
  BurstFit fit;
  for (std::size_t state_count = 2; state_count <= kMaxStateCount; ++state_count) {
    const HiddenMarkovModel model = train_model(series, state_count, mean_rate * series.interval_width);
    const double penalty = parameter_penalty * static_cast<double>(state_count * state_count);
    const double score = (model.log_likelihood - penalty - constant_score) / series.coverage;
    if (!(score > fit.score)) break;
    fit = {convert_to_states(model, series.interval_width, window.get_length(), mean_rate), score};
  }
  return fit;
}

}  // namespace tickless::core::fitting
