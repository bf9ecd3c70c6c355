#pragma once

#include "tickless/model/value_spec.hpp"

namespace tickless::core {

/// Returns the mean of a valid duration, with the same bits on every platform. It is infinite for a Pareto shape of at
/// most 1, and NaN for an unread list. O(values).
[[nodiscard]] double compute_mean(const ValueSpec& duration);

}  // namespace tickless::core
