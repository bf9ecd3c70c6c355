#pragma once

#include "tickless/process/wait_machine.hpp"

namespace tickless::core {

/// Converts the failure of an ensure_capacity() call. `limit_error` names the limit that applies to it.
inline AddResult make_capacity_error(Status status, WaitError limit_error = WaitError::record_limit) {
  return {kInvalidIndex, status == Status::limit ? limit_error : WaitError::out_of_memory};
}

}  // namespace tickless::core
