#pragma once

#include <string>
#include <vector>

#include "sample.hpp"
#include "server_pools.hpp"

namespace tickless::core::fitting {

using PoolList = std::vector<const ServerPool*>;

/// Returns the moments of the part of each wait at `activity` that contention does not explain: the part up to the last
/// time at which it could have been served. The mean is 0 if contention explains most of the waiting.
SampleMoments estimate_delay(const CaseLog& log, std::size_t activity, const PoolList& pools);

/// Returns a station with unlimited servers, whose service has the moments of `delay`.
DiscoveredStation create_delay_station(const std::string& name, SampleMoments delay, const std::string& destination);

}  // namespace tickless::core::fitting
