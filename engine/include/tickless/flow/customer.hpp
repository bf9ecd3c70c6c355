#pragma once

#include <cstdint>

#include "tickless/resource/resource_request.hpp"

namespace tickless::core {

using CustomerId = Index;

/// A customer, or a branch of one, from its arrival to its exit. Its attributes are in NetworkState::slots. In a free
/// record, `fork` and `acquired_parts` are kInvalidIndex, and `timeout_event` is 0.
struct Customer {
  double entry_time;
  double service_start_time;  ///< At its current station. The fast path does not record it.
  double number;              ///< From 1 within its network, for the visit log. Its branches share it.
  EventId timeout_event = 0;  ///< Ends its current visit.
  Index source;               ///< In NetworkState::sources.
  Index row;                  ///< Selects its values in sequences that follow rows.
  Index station;              ///< Its current station or, during a transfer, its previous one.
  Index destination;          ///< During a transfer, and while it is blocked.
  /// The request for a station's server, whose `owner` is this customer. It is reused at each station, and remains
  /// allocated while this record is free.
  RequestId server_request;
  CustomerId next;                           ///< In a station's list of blocked customers, or in the pool's free list.
  Index fork = kInvalidIndex;                ///< The innermost fork of which it is a branch.
  RequestId acquired_parts = kInvalidIndex;  ///< The most recent first.
};

/// The branches of one customer. It exists until the last of them has ended.
struct ForkState {
  CustomerId parent;  ///< kInvalidIndex once the parent has entered the join, or left the network.
  Index join_station;
  Index required_count;  ///< The branches that must still reach the join.
  Index live_count;
  Index depth;  ///< 1 unless the parent is a branch.
  Index next;   ///< In the pool's free list.
};

enum class VisitOutcome : std::uint8_t { served, rejected, reneged };

/// The positions of the numbers in a row of the visit log, which the customer's attributes follow. Indices are within
/// the network, and the start time is NaN if service never started.
struct VisitColumn {
  enum : std::uint8_t { customer, source, station, arrival_time, start_time, end_time, outcome, first_attribute };
};

}  // namespace tickless::core
