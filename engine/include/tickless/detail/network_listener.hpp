#pragma once

#include "tickless/kernel/kernel.hpp"

namespace tickless::detail {

/// A Simulation's link to its attached networks.
class NetworkListener {
 public:
  virtual ~NetworkListener() = default;

  /// Passes new visits to their callbacks, and throws a network's pending error.
  virtual void collect_output() = 0;
  /// Destroys the departure listeners, which may own this object through a Network.
  virtual void remove_listeners() = 0;

  core::Kernel* kernel = nullptr;  ///< Null after the simulation is reset or destroyed.
};

}  // namespace tickless::detail
