// The objects that a simulation looks up by name: streams, tallies and levels.
#include <cmath>
#include <string>

#include "tickless/simulation.hpp"

namespace tickless {
namespace {

template <class List, class Factory>
detail::RegistryHandle find_or_add_object(const std::shared_ptr<detail::NameTable>& table, std::string_view name,
                                          List& list, detail::Limit limit, Factory create_object) {
  if (const auto existing_entry = table->indices.find(name); existing_entry != table->indices.end())
    return {table, existing_entry->second};
  const auto index = static_cast<core::Index>(list.size());
  if (index >= limit.max_count)
    detail::throw_capacity_error(core::Status::limit, limit, table->kernel->scheduler.now());
  list.push_back(create_object());
  table->add(name, index);
  return {table, index};
}

void check_level(double value, double now) {
  if (!std::isfinite(value)) detail::throw_invalid_argument("a level must be finite", value, now);
}

}  // namespace

Random Simulation::random(std::string_view name) {
  return Random(find_or_add_object(streams_.get_table(), name, kernel_.streams, {core::kMaxStreamCount, "streams"},
                                   [&] { return kernel_.create_stream(name); }));
}

Tally Simulation::tally(std::string_view name) {
  return Tally(find_or_add_object(tallies_.get_table(), name, kernel_.metrics.tallies,
                                  {core::kMaxObjectCount, "tallies"}, [] { return core::Tally(); }));
}

Level Simulation::level(std::string_view name, double initial) {
  check_level(initial, now());
  return Level(find_or_add_object(
      levels_.get_table(), name, kernel_.metrics.levels, {core::kMaxObjectCount, "levels"},
      [&] { return kernel_.metrics.create_level(initial, kernel_.get_settings().start_time, now()); }));
}

void Random::throw_parameter_error(core::DistributionKind kind, const char* sampler, ParameterNames names,
                                   std::array<double, 3> arguments) const {
  const auto [status, index] = core::check_parameters(kind, arguments[0], arguments[1], arguments[2]);
  const std::string requirement =
      std::string(sampler) + ": " + names.at(index) + " " + std::string(core::describe_parameter_status(status));
  detail::throw_invalid_argument(requirement, arguments.at(index), handle_.now());
}

std::ptrdiff_t Random::choose_index(std::size_t count, std::span<const double> weights) {
  if (count == 0) throw Error(Error::Code::invalid_argument, "choice: items must not be empty", handle_.now());
  core::Generator& generator = get_stream().get_generator();
  if (weights.empty()) return static_cast<std::ptrdiff_t>(core::sample_uniform_index(generator, count));
  if (weights.size() != count) {
    detail::throw_invalid_argument("choice: the number of weights must equal the number of items",
                                   static_cast<double>(weights.size()), handle_.now());
  }
  const double total = core::compute_total_weight(weights);
  if (std::isnan(total)) {
    throw Error(Error::Code::invalid_argument, "choice: weights must be 0 or more, with a finite sum above 0",
                handle_.now());
  }
  return static_cast<std::ptrdiff_t>(core::sample_weighted_index(generator, weights, total));
}

double Tally::quantile(double p) const {
  if (!(p >= 0 && p <= 1)) detail::throw_invalid_argument("quantile: p must be from 0 to 1", p, handle_.now());
  return get_tally().quantile(p);
}

Histogram Tally::histogram(std::size_t max_bin_count) const {
  if (max_bin_count < 2 || max_bin_count > 10'000) {
    detail::throw_invalid_argument("histogram: max_bin_count must be from 2 to 10,000",
                                   static_cast<double>(max_bin_count), handle_.now());
  }
  return get_tally().histogram(max_bin_count);
}

void Tally::throw_invalid_value_error(double value) const {
  detail::throw_invalid_argument("a tally's value must be finite", value, handle_.now());
}

void Level::set(double value) {
  check_level(value, handle_.now());
  get_level().set(handle_.now(), value);
}

}  // namespace tickless
