#pragma once

#include <cstdint>
#include <span>

#include "tickless/containers/assert.hpp"
#include "tickless/model/compiled_network.hpp"
#include "tickless/random/generator.hpp"

namespace tickless::core {

/// The sentinel for a destination that a router has not yet selected.
inline constexpr Index kUnselected = kExit - 1;
/// The destination `kFirstRouter + index` stands for whatever the router at `index` will select.
inline constexpr Index kFirstRouter = Index{1} << 30U;

/// Returns whether `destination` is neither a station nor the exit.
constexpr bool is_router(Index destination) { return destination >= kFirstRouter && destination != kExit; }

/// The run state of a CompiledRoute, which must outlive it. Its destinations index NetworkState::stations.
class Router {
 public:
  Router(const CompiledRoute& route, Index first_station, const Generator& generator)
      : route_(&route),
        branches_(route.branches),
        first_station_(first_station),
        rule_(route.rule),
        generator_(generator) {}

  [[nodiscard]] const CompiledRoute& get_route() const { return *route_; }
  [[nodiscard]] RouteRule get_rule() const { return rule_; }
  [[nodiscard]] std::span<const RouteBranch> get_branches() const { return branches_; }

  [[nodiscard]] Generator& get_generator() { return generator_; }

  /// Returns the station of a branch of a shortest queue or a fork, which is never the exit.
  [[nodiscard]] Index get_station(const RouteBranch& branch) const { return first_station_ + branch.destination; }

  /// Returns the destination of a fixed route, and otherwise kUnselected.
  [[nodiscard]] Index get_fixed_destination() const {
    return rule_ == RouteRule::fixed ? to_global_index(branches_[0].destination) : kUnselected;
  }

  /// Selects a destination under a rule that does not depend on the stations' state. O(1).
  [[gnu::always_inline]] Index select_destination() {
    TICKLESS_ASSERT(rule_ < RouteRule::shortest_queue);
    if (rule_ == RouteRule::probability) {
      const double point = generator_.next_unit() * static_cast<double>(branches_.size());
      const auto column = static_cast<std::int32_t>(point);
      const RouteBranch& branch = branches_[column];
      return to_global_index(point - column < branch.alias_threshold ? branch.destination : branch.alias);
    }
    const Index destination = branches_[next_branch_].destination;
    next_branch_ = next_branch_ + 1 < branches_.size() ? next_branch_ + 1 : 0;
    return to_global_index(destination);
  }

 private:
  friend struct SnapshotAccess;

  [[nodiscard]] Index to_global_index(Index destination) const {
    return destination == kExit ? kExit : first_station_ + destination;
  }

  const CompiledRoute* route_;
  std::span<const RouteBranch> branches_;
  Index first_station_;
  Index next_branch_ = 0;
  RouteRule rule_;
  Generator generator_;
};

}  // namespace tickless::core
