#pragma once

#include <span>

#include "tickless/kernel/network_run.hpp"
#include "tickless/network.hpp"

// Conversions of a network's output that simulate() and attach() share.
namespace tickless::detail {

/// Calls `callback` for each of `rows`, which have the layout of core::VisitColumn.
void deliver_visits(const core::CompiledNetwork& model, const std::vector<std::string>& extra_texts,
                    std::span<const double> rows, const VisitCallback& callback);

/// Converts the status of a run that has ended without an error.
[[nodiscard]] SimulationReport::Reason get_stop_reason(core::NetworkRunStatus status);

[[nodiscard]] Error create_network_error(const core::NetworkError& error, std::optional<double> now);

}  // namespace tickless::detail
