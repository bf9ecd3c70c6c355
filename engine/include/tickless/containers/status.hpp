#pragma once

#include <cstdint>

namespace tickless::core {

/// The result of a call that can fail. A failed call has changed no state.
enum class Status : std::uint8_t {
  ok,
  invalid_time,  ///< Not finite, or in the past.
  limit,
  out_of_memory,
  not_pending,
};

}  // namespace tickless::core
