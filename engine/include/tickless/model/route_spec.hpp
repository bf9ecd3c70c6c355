#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tickless/model/value_spec.hpp"

// The routes of a network.
namespace tickless {

/// The first three rules depend on neither the customer nor the stations' state.
enum class RouteRule : std::uint8_t {
  fixed,
  probability,
  round_robin,
  shortest_queue,
  fork,
  condition,
  selection,
  missing
};

/// Selects a station, or "exit", at random: `Probabilities{{"doctor", 0.7}, {"exit", 0.3}}`.
struct Probabilities : std::vector<std::pair<std::string, double>> {
  using vector::vector;
};

/// Selects each station, or "exit", in turn: `RoundRobin{"a", "b"}`.
struct RoundRobin : std::vector<std::string> {
  using vector::vector;
};

/// Selects the station with the lowest (customers present + 1) / servers, and a full one last: `ShortestQueue{"a",
/// "b"}`.
struct ShortestQueue : std::vector<std::string> {
  using vector::vector;
};

/// Sends a branch to each of `stations`. The parent enters `join` once `join_count` of them, or all, have reached it.
struct Fork {
  std::vector<std::string> stations;
  std::string join;
  std::optional<std::int64_t> join_count{};
};

struct If;

/// A customer's next destination. It converts implicitly from a station's name, from "exit" and from each struct here.
struct RouteSpec {
  RouteSpec() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  RouteSpec(const char* destination) : destinations{destination} {}
  RouteSpec(std::string destination) : destinations{std::move(destination)} {}
  RouteSpec(RoundRobin names) : rule(RouteRule::round_robin), destinations(std::move(names)) {}
  RouteSpec(ShortestQueue names) : rule(RouteRule::shortest_queue), destinations(std::move(names)) {}
  RouteSpec(const Probabilities& branches) : rule(RouteRule::probability) {
    for (const auto& [destination, probability] : branches) {
      destinations.push_back(destination);
      probabilities.push_back(probability);
    }
  }
  RouteSpec(Fork spec);
  RouteSpec(If spec);
  template <std::same_as<Switch<RouteSpec>> Spec>
  RouteSpec(Spec spec) : rule(RouteRule::selection) {
    selection.assign_switch(std::move(spec));
  }
  // NOLINTEND(google-explicit-constructor)

  RouteRule rule = RouteRule::fixed;
  std::vector<std::string> destinations;
  std::vector<double> probabilities;  ///< One for each destination under RouteRule::probability, and otherwise none.
  std::string join;
  std::optional<std::int64_t> join_count;
  Selection<RouteSpec> selection;  ///< Under RouteRule::condition it has no key, and the routes for true and for false.
};

struct If {
  std::string condition;
  RouteSpec then_route;
  RouteSpec else_route = "exit";
};

}  // namespace tickless
