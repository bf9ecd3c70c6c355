#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "tickless/model/network_spec.hpp"

namespace tickless {
namespace detail {
struct ArrivalState;
}

struct ArrivalOptions {
  NumberOrSchedule rate;    ///< The mean number of arrivals per unit of time. A schedule's first step is at time 0.
  std::string_view name{};  ///< Names the random stream. The default is "arrivals 1", and so on.
};

/// Refers to the arrivals of one Simulation::schedule_arrivals call. Destroying it has no effect.
class Arrivals {
 public:
  Arrivals() = default;
  explicit Arrivals(std::weak_ptr<detail::ArrivalState> state) : state_(std::move(state)) {}

  /// Cancels the remaining arrivals, if any.
  void cancel() const;

 private:
  std::weak_ptr<detail::ArrivalState> state_;
};

}  // namespace tickless
