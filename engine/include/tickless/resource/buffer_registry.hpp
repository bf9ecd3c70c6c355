#pragma once

#include <vector>

#include "tickless/resource/container.hpp"
#include "tickless/resource/store.hpp"

namespace tickless::core {

/// The stores and containers of one simulation, and the pools that their queues share.
struct BufferRegistry {
  std::vector<Store> stores;
  StoreEntries entries;  ///< The items.
  StoreEntries
      get_requests;  ///< A separate pool, so that a get can still be created when the items are at their limit.
  std::vector<Container> containers;
  Container::Transfers transfers;

  void reset_stats(double now) {
    for (Store& store : stores) store.reset_stats(now);
    for (Container& container : containers) container.reset_stats(now);
  }
};

}  // namespace tickless::core
